package review

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/pipeline/plan"
	"github.com/vendorize/vendorize/internal/pipeline/report"
)

// Formats lists what Write accepts.
var Formats = []string{"text", "markdown", "json"}

// style holds the format strings in which text and Markdown differ.
type style struct {
	title, level, object, change string
	code, prose                  func(string) string
}

var (
	textStyle     = style{"%s\n", "\n%s\n", "  %s\n", "    %s\n", report.OneLine, report.OneLine}
	markdownStyle = style{"## %s\n", "\n### %s\n\n", "- %s\n", "  - %s\n", markdownCode, markdownProse}
	headings      = map[Level]string{Breaking: "Breaking", Warning: "Worth a look", Info: "Other changes"}
)

func markdownCode(text string) string {
	return "`" + strings.ReplaceAll(report.OneLine(text), "`", "'") + "`"
}

// markdownProse keeps a vendor's text from becoming markup or a mention.
func markdownProse(text string) string {
	return strings.NewReplacer(`\`, `\\`, "<", "&lt;", "[", `\[`, "*", `\*`, "_", `\_`, "@", "&#64;").Replace(report.OneLine(text))
}

// Write writes the review in one of Formats.
func (r *Review) Write(w io.Writer, format string) error {
	if format == "json" {
		return report.WriteJSON(w, r)
	}
	s := textStyle
	if format == "markdown" {
		s = markdownStyle
	}
	var b strings.Builder
	fmt.Fprintf(&b, s.title, s.prose(r.headline()))
	for _, level := range levels {
		changes := slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return c.Level != level })
		if len(changes) > 0 {
			fmt.Fprintf(&b, s.level, headings[level])
			s.writeChanges(&b, changes)
		}
	}
	if r.DescriptionsChanged > 0 {
		fmt.Fprintf(&b, "\n%s changed.\n", report.Count(r.DescriptionsChanged, "description"))
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (r *Review) headline() string {
	counts := map[plan.Action]int{}
	for _, step := range r.Plan {
		counts[step.Action]++
	}
	headline := "No changes."
	if len(r.Plan)+len(r.Changes) > 0 {
		headline = fmt.Sprintf("Terraform will create %d, update %d, replace %d and destroy %d.", counts[plan.Create], counts[plan.Update], counts[plan.Replace], counts[plan.Destroy])
	}
	if r.Bundle != "" {
		return r.Bundle + ": " + headline
	}
	return headline
}

// writeChanges groups by object, and cuts short all but the breaking changes.
func (s style) writeChanges(b *strings.Builder, changes []Change) {
	const most = 3
	var order []object.ID
	byObject := map[object.ID][]Change{}
	relabelled := 0
	for _, change := range changes {
		if change.onlyLabels {
			relabelled++
			continue
		}
		if byObject[change.Object] == nil {
			order = append(order, change.Object)
		}
		byObject[change.Object] = append(byObject[change.Object], change)
	}
	for _, id := range order {
		group := byObject[id]
		if len(group) == 1 {
			fmt.Fprintf(b, s.object, s.code(id.String())+": "+s.describe(group[0]))
			continue
		}
		fmt.Fprintf(b, s.object, s.code(id.String()))
		for i, change := range group {
			if i == most && change.Level != Breaking && len(group) > most+1 {
				fmt.Fprintf(b, s.change, fmt.Sprintf("and %d more, which the JSON report lists", len(group)-most))
				break
			}
			fmt.Fprintf(b, s.change, s.describe(change))
		}
	}
	if relabelled > 0 {
		fmt.Fprintf(b, s.object, report.Count(relabelled, "object")+": "+updatedInPlace+labelsPath.String())
	}
}

func (s style) describe(c Change) string {
	text := s.prose(c.Message)
	if c.Path != "" {
		text = s.code(c.Path) + ": " + text
	}
	if len(c.Versions) > 0 {
		text += " (" + s.prose(strings.Join(c.Versions, ", ")) + ")"
	}
	return text
}
