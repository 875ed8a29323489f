package stack

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// Task is a pod that is meant to end: a Job's, or a bare one that never restarts.
type Task struct {
	// Name is its Job's, or else its own.
	Name, Namespace string
	// Args are those of its first container. It fails if one of them is "fail".
	Args []string
	url  string
}

func (a *API) pendingTasks() (tasks []Task) {
	pods := get[struct{ Items []map[string]Value }](a, "/api/v1/pods?fieldSelector=status.phase%3DPending,spec.restartPolicy!%3DAlways")
	for _, item := range pods.Items {
		pod := Object{Object: item}
		task := Task{Name: pod.GetName(), Namespace: pod.GetNamespace(), url: "/api/v1/namespaces/" + pod.GetNamespace() + "/pods/" + pod.GetName()}
		if job, owned := pod.GetLabels()["job-name"]; owned {
			task.Name = job
		}
		for _, arg := range items(entries(items(field(pod, "spec", "containers"))[0])["args"]) {
			task.Args = append(task.Args, fmt.Sprint(arg))
		}
		tasks = append(tasks, task)
	}
	return tasks
}

func (a *API) finish(task Task) {
	phase := "Succeeded"
	if slices.Contains(task.Args, "fail") {
		phase = "Failed"
	}
	status, _ := json.Marshal(map[string]Value{"apiVersion": "v1", "kind": "Pod", "status": map[string]string{"phase": phase}}) // strings always encode
	if answer := a.Do(http.MethodPatch, task.url+"/status?fieldManager=node&force=true", string(status)); !answer.OK() && answer.Code != http.StatusNotFound {
		a.t.Errorf("%s cannot be finished: %s", task.Name, answer.Body)
	}
}

// RunningTasks stands in for nodes while work runs: it lets each task end after a moment, in which whatever
// fails to wait for the task can go on. Just before, it calls ending with all the tasks that are running.
func (c *Cluster) RunningTasks(ending func([]Task), work func()) {
	api, stop, stopped := c.API(), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			case <-time.After(200 * time.Millisecond):
			}
			if len(api.pendingTasks()) == 0 {
				continue
			}
			time.Sleep(time.Second)
			tasks := api.pendingTasks()
			ending(tasks)
			for _, task := range tasks {
				api.finish(task)
			}
		}
	}()
	defer func() { close(stop); <-stopped }()
	work()
}
