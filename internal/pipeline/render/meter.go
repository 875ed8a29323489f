package render

import (
	"fmt"
	"math"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"text/template"
	"time"
)

// The limits of one pass over a chart. Its output and its memory are held to a part of the limit on input.
const (
	maxSteps = 3_000_000
	// A buffer that grows takes several times its size.
	partOfInput = 4
	maxTime     = time.Minute
)

// meter ends a template that runs or grows without end. Go has no way to stop one from outside, so the templates call it.
type meter struct {
	maxBytes int64
	steps    int
	deadline time.Time
	samples  []metrics.Sample
	// baseline is the memory in use at the start with room for the parsed chart, and checkAt the amount at which to see how much of it is garbage.
	baseline, checkAt int64
	// exceeded is set when the meter has ended the goroutine that renders.
	exceeded error
}

func newMeter(maxBytes int64, s source) *meter {
	m := &meter{maxBytes: maxBytes, deadline: time.Now().Add(maxTime)}
	m.samples = []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	m.baseline = m.memory()
	for _, file := range s.files {
		m.baseline += parsedPerByte * int64(len(file.Data))
	}
	m.checkAt = m.baseline + 2*spareMemory
	return m
}

func (m *meter) memory() int64 {
	metrics.Read(m.samples)
	return int64(m.samples[0].Value.Uint64() + m.samples[1].Value.Uint64())
}

// step is called before each action of a template.
func (m *meter) step() string {
	const tooLong = "the template did not end within the limit of %v"
	switch m.steps++; {
	case m.steps > maxSteps:
		m.stop(fmt.Errorf(tooLong+" steps", maxSteps))
	case time.Now().After(m.deadline):
		m.stop(fmt.Errorf(tooLong, maxTime))
	case m.memory() > m.checkAt:
		runtime.GC()
		m.admit(float64(m.memory() - m.baseline - spareMemory))
		m.checkAt = m.memory() + 2*spareMemory
	}
	return ""
}

// These let a chart be parsed however low the limit on input is.
const spareMemory, parsedPerByte = 16 << 20, 16

// admit stops a template that is about to make more than it may.
func (m *meter) admit(bytes float64) {
	if bytes > float64(m.maxBytes) {
		m.stop(tooLarge(m.maxBytes))
	}
}

func tooLarge(maxBytes int64) error {
	return fmt.Errorf("the template makes more than the size limit of %d bytes, which is a quarter of --max-size; if that is intended, raise --max-size", maxBytes)
}

// stop ends the goroutine. An error would be wrapped anew at every level of a recursion, which takes quadratic time.
func (m *meter) stop(err error) {
	m.exceeded = err
	runtime.Goexit()
}

// bound makes the functions that can fill the memory in one call ask first.
func (m *meter) bound(functions template.FuncMap) {
	const itemBytes = 8
	until, untilStep := functions["until"].(func(int) []int), functions["untilStep"].(func(int, int, int) []int)
	seq, repeat := functions["seq"].(func(...int) string), functions["repeat"].(func(int, string) string)
	replace := functions["replace"].(func(string, string, string) string)
	functions["until"] = func(count int) []int {
		m.admit(math.Abs(float64(count)) * itemBytes)
		return until(count)
	}
	functions["untilStep"] = func(start, stop, step int) []int {
		m.admit(math.Abs(float64(stop)-float64(start)) / max(1, math.Abs(float64(step))) * itemBytes)
		return untilStep(start, stop, step)
	}
	functions["seq"] = func(bounds ...int) string {
		if len(bounds) > 0 {
			m.admit((float64(max(0, slices.Max(bounds))) - float64(min(0, slices.Min(bounds)))) * itemBytes)
		}
		return seq(bounds...)
	}
	functions["repeat"] = func(count int, text string) string {
		m.admit(float64(count) * float64(len(text)))
		return repeat(count, text)
	}
	functions["replace"] = func(old, next, text string) string {
		m.admit(float64(strings.Count(text, old)) * float64(len(next)))
		return replace(old, next, text)
	}
	for _, name := range []string{"regexReplaceAll", "regexReplaceAllLiteral"} {
		replaceAll := functions[name].(func(string, string, string) string)
		functions[name] = func(pattern, text, next string) string {
			if float64(len(text))*float64(len(next)) > float64(m.maxBytes) { // only then is it worth counting the matches
				m.admit(float64(len(replaceAll(pattern, text, "x"))-len(replaceAll(pattern, text, ""))) * float64(len(next)))
			}
			return replaceAll(pattern, text, next)
		}
	}
	for _, name := range []string{"indent", "nindent"} {
		indent := functions[name].(func(int, string) string)
		functions[name] = func(spaces int, text string) string {
			m.admit(float64(spaces) * float64(strings.Count(text, "\n")+1))
			return indent(spaces, text)
		}
	}
}
