package fetch

import (
	"fmt"
	"io"
	"strings"
	"sync"
)

// progressWidth keeps the line from wrapping, after which it could not be redrawn.
const progressWidth = 79

// progress is one status line that concurrent downloads take turns on.
type progress struct {
	terminal io.Writer
	mutex    sync.Mutex
	visible  bool
}

func (p *progress) show(name string, received int64) {
	if p.terminal == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	line := fmt.Sprintf("fetching %5.1f MiB %s", float64(received)/(1<<20), name)
	_, _ = fmt.Fprintf(p.terminal, "\r%-*.*s", progressWidth, progressWidth, line)
	p.visible = true
}

func (p *progress) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.visible {
		_, _ = fmt.Fprintf(p.terminal, "\r%s\r", strings.Repeat(" ", progressWidth))
		p.visible = false
	}
}
