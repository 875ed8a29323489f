package fetch

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/vendorize/vendorize/internal/support/testkit/chartserver"
)

// dependencyList takes a name, a version and a repository for each.
func dependencyList(fields ...string) string {
	list := "dependencies:\n"
	for ; len(fields) > 0; fields = fields[3:] {
		list += fmt.Sprintf("- {name: %s, version: '%s', repository: '%s'}\n", fields[0], fields[1], fields[2])
	}
	return list
}

func parentChart(fields ...string) layout {
	return layout{"Chart.yaml": chartYAML("app", "1.0.0") + dependencyList(fields...)}
}

// subcharts spells what wantChart shows for small charts, given a folder and a version for each.
func subcharts(fields ...string) (spelt string) {
	for ; len(fields) > 0; fields = fields[2:] {
		spelt += fmt.Sprintf(" charts/%s/Chart.yaml charts/%[1]s/templates/a.yaml=%s", fields[0], fields[1])
	}
	return spelt
}

func TestDependenciesArePinned(t *testing.T) {
	s := serveCharts(t, &chartserver.Server{Password: secret})
	useHome(t, layout{helmRepositories: repositoryEntry(s.web.URL, "username: reader, password: "+secret)})
	s.publish("a", "1.0.0")
	s.publish("b", "1.0.0")
	s.publish("c", "1.0.0")
	files := parentChart(
		"a", ">=1.0 <2", s.web.URL+"/stable", "b", "1.x", "oci://reader:"+secret+"@"+s.host+"/charts", "c", "^1", "@stable",
		"near", "^1", "file://../near", "own", "^1", s.web.URL+"/unused",
	).and(layout{"charts/own-1.0.0.tgz": packageOf(t, "own", smallChart("own", "1.0.0"))}).under("app").and(smallChart("near", "1.0.0").under("near"))
	repo := newRepository(t, files)
	c := &Client{Dir: repo.folder, CacheDir: t.TempDir()}
	want := "Chart.yaml" + subcharts("a", "1.0.0", "b", "1.0.0", "c", "1.0.0", "near", "1.0.0", "own", "1.0.0")
	requests := []Request{{Address: "app"}, {Address: "git::" + repo.url + "//app"}}
	for i, request := range requests {
		source := get(t, c, request)
		wantChart(t, source, want)
		if requests[i].Pin = source.Pin; strings.Count(source.Pin.Dependencies, `"source"`) != 3 || strings.Contains(source.Pin.Dependencies, secret) {
			t.Errorf("the pin is %+v", source.Pin)
		}
	}
	s.publish("a", "1.1.0")
	s.publish("b", "1.1.0")
	for _, request := range requests {
		for _, c := range []*Client{{Dir: c.Dir}, {Dir: c.Dir, CacheDir: c.CacheDir, Offline: true}} {
			source := get(t, c, request)
			if wantChart(t, source, want); source.Pin != request.Pin {
				t.Errorf("the pin became %+v", source.Pin)
			}
		}
	}

	// An edit to a local chart moves only the pin of the dependency that it changes.
	write(t, repo.folder, layout{"app/Chart.yaml": strings.Replace(files["app/Chart.yaml"], "1.x", "1.1.x", 1)})
	wantChart(t, get(t, c, requests[0]), strings.Replace(want, "b/templates/a.yaml=1.0.0", "b/templates/a.yaml=1.1.0", 1))

	s.Publish("a", "1.0.0", packageOf(t, "a", smallChart("a", "1.0.0").and(layout{"new": ""})))
	_, err := try(t.Context(), &Client{Dir: c.Dir}, requests[0])
	if wantError(t, err, "the dependency a: "+s.helm+"a?version=>=1.0 <2: "); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v, want ErrChanged", err)
	}
}

func TestWhichDependenciesAreSupplied(t *testing.T) {
	s := serveCharts(t, new(chartserver.Server))
	s.publish("a", "1.0.0", "1.1.0", "2.0.0")
	s.Push("charts/flux", "1.0.0", chartserver.FluxLayer, gzipOf(t, tarOf(t, layout{"a.yaml": ""})))
	stable := s.web.URL + "/stable"
	for name, test := range map[string]struct {
		files     layout
		want, err string
	}{
		"locked":       {files: parentChart("a", "^1", "@unknown").and(layout{"Chart.lock": dependencyList("a", "1.0.0", stable)}), want: "Chart.lock Chart.yaml" + subcharts("a", "1.0.0")},
		"two versions": {files: parentChart("a", "^1", stable, "a", "1.1.0", stable, "a", "^2", stable), want: "Chart.yaml" + subcharts("a-2", "2.0.0", "a", "1.1.0")},
		"requirements": {
			files: layout{"Chart.yaml": "{name: app, version: 1.0.0}", "requirements.yaml": dependencyList("a", "*", stable), "requirements.lock": dependencyList("a", "1.1.0", stable)},
			want:  "Chart.yaml" + subcharts("a", "1.1.0") + " requirements.lock requirements.yaml",
		},
		"stale lock":    {files: parentChart("a", "^2", stable).and(layout{"Chart.lock": dependencyList("a", "1.0.0", stable)}), err: "Chart.lock has no entry that fits the dependency a"},
		"no repository": {files: parentChart("a", "^1", ""), err: "names no repository"},
		"no URL":        {files: parentChart("a", "^1", "stable"), err: "nor an @alias"},
		"unknown alias": {files: parentChart("a", "^1", "alias:stable"), err: "no repository is named stable"},
		"no chart":      {files: parentChart("flux", "1.0.0", s.oci), err: "it is not a chart"},
		"outside":       {files: parentChart("a", "^1", "file://../a"), err: "leads outside"},
		"absolute":      {files: parentChart("a", "^1", "file:///a"), err: "leads outside"},
		"other version": {files: parentChart("a", "^2", "file://a").and(smallChart("a", "1.0.0").under("a")), err: "the folder holds a 1.0.0, and the chart asks for a ^2"},
	} {
		t.Run(name, func(t *testing.T) {
			source, err := try(t.Context(), &Client{Dir: write(t, t.TempDir(), layout{"app.zip": zipOf(t, test.files)})}, Request{Address: "app.zip"})
			if test.err != "" {
				wantError(t, err, test.err)
				return
			}
			must(t, err)
			wantChart(t, source, test.want)
		})
	}
}
