package stack

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"unsafe"
)

const sandboxVariable = "VENDORIZE_SANDBOX"

// apiAddress is where a sandbox has the API server.
const apiAddress = "127.0.0.1:443"

// sandbox is a program with a root folder and a network of its own. That network has only a loopback
// interface, so the program reaches nothing but the API server, and its ports collide with no other's.
type sandbox struct {
	Program, Root string
	Args, Env     []string
	// APISocket leads to the API server, and Socket has tunnels to the program's ports.
	APISocket, Socket string
}

// command runs the test's own program in new namespaces, where RunIfSandbox takes over. It needs no privileges.
func (s sandbox) command() *exec.Cmd {
	settings, _ := json.Marshal(s) // strings always encode
	cmd := exec.Command("/proc/self/exe")
	cmd.Env = []string{sandboxVariable + "=" + string(settings)}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWNS | syscall.CLONE_NEWPID,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		Pdeathsig:   syscall.SIGKILL,
	}
	return cmd
}

// RunIfSandbox must start TestMain. In a process that the stand-in node started, it runs a container and never returns.
func RunIfSandbox() {
	var s sandbox
	if json.Unmarshal([]byte(os.Getenv(sandboxVariable)), &s) == nil {
		fmt.Fprintln(os.Stderr, "the container has ended:", s.run())
		os.Exit(1)
	}
}

func (s sandbox) run() error {
	inside := "/" + filepath.Base(s.Program)
	if err := errors.Join(raiseLoopback(), os.RemoveAll(s.Socket), os.WriteFile(s.Root+inside, nil, 0o600), syscall.Mount(s.Program, s.Root+inside, "", syscall.MS_BIND, "")); err != nil {
		return err
	}
	outward, err := net.Listen("tcp", apiAddress)
	if err != nil {
		return err
	}
	inward, err := net.Listen("unix", s.Socket)
	if err != nil {
		return err
	}
	go forward(outward, func(net.Conn) (net.Conn, error) { return net.Dial("unix", s.APISocket) })
	go serveTunnels(inward, func(address string) (net.Conn, error) { return net.Dial("tcp", address) })
	program := exec.Command(inside, s.Args...)
	program.Dir, program.Env, program.Stdout, program.Stderr = "/", s.Env, os.Stdout, os.Stderr
	program.SysProcAttr = &syscall.SysProcAttr{Chroot: s.Root}
	return program.Run()
}

func raiseLoopback() error {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_DGRAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	request := struct {
		name  [syscall.IFNAMSIZ]byte
		flags uint16
		_     [22]byte
	}{name: [syscall.IFNAMSIZ]byte{'l', 'o'}, flags: syscall.IFF_UP}
	if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, uintptr(socket), syscall.SIOCSIFFLAGS, uintptr(unsafe.Pointer(&request))); errno != 0 {
		return errno
	}
	return syscall.Close(socket)
}
