package fetch

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

func chartYAML(name, version string) string {
	return fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", name, version)
}

// smallChart has one template, which holds its version.
func smallChart(name, version string) layout {
	return layout{"Chart.yaml": chartYAML(name, version), "templates/a.yaml": version}
}

func (l layout) under(folder string) layout {
	moved := layout{}
	for name, content := range l {
		moved[folder+"/"+name] = content
	}
	return moved
}

func (l layout) and(more layout) layout {
	both := maps.Clone(l)
	maps.Copy(both, more)
	return both
}

func packageOf(t *testing.T, name string, l layout) string {
	t.Helper()
	return gzipOf(t, tarOf(t, l.under(name)))
}

// wantChart compares the paths in a chart, and the content of each template.
func wantChart(t *testing.T, source Source, want string) {
	t.Helper()
	var parts []string
	for _, file := range source.Files {
		if part := file.ChartPath; strings.Contains(part, "templates/") {
			parts = append(parts, part+"="+string(file.Data))
		} else {
			parts = append(parts, part)
		}
	}
	if got := strings.Join(parts, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestChartIsReadAsHelmReadsIt(t *testing.T) {
	inner := packageOf(t, "inner", smallChart("inner", "3.0.0"))
	files := smallChart("app", "1.0.0").and(layout{
		".helmignore":          "\xef\xbb\xbf*.md\r\nci/\r\n",
		"README.md":            "",
		"ci/values.yaml":       "",
		"templates/.swap":      "x",
		"templates/a.yaml":     "\xef\xbb\xbfa",
		"files/data.tgz":       "no archive",
		"charts/_old.tgz":      "no archive",
		"charts/sub-2.0.0.tgz": packageOf(t, "sub", layout{"Chart.yaml": chartYAML("sub", "2.0.0"), "NOTES.md": "", "charts/inner-3.0.0.tgz": inner}),
	})
	const subcharts = "charts/_old.tgz charts/sub/Chart.yaml charts/sub/NOTES.md charts/sub/charts/inner/Chart.yaml charts/sub/charts/inner/templates/a.yaml=3.0.0"
	const asFolder = ".helmignore Chart.yaml " + subcharts + " files/data.tgz templates/a.yaml=a"
	const asPackage = ".helmignore Chart.yaml README.md " + subcharts + " ci/values.yaml files/data.tgz templates/.swap=x templates/a.yaml=a"
	archives := layout{"app.tgz": packageOf(t, "app", files), "flat.zip": zipOf(t, files)}
	dir, web, repo := write(t, t.TempDir(), files.under("app").and(archives)), serveFiles(t, archives), newRepository(t, files.under("app"))
	defer watchTemp(t)()
	for address, want := range map[string]string{
		"app": asFolder, "app/Chart.yaml": asFolder, "app.tgz": asPackage, "app.tgz//app": asFolder, "flat.zip": asFolder,
		web.URL + "/app.tgz": asPackage, "git::" + repo.url + "//app": asFolder, "git::" + repo.url + "//app/Chart.yaml": asFolder,
	} {
		t.Run(address, func(t *testing.T) {
			c := &Client{Dir: dir, CacheDir: filepath.Join(dir, "cache")}
			source := get(t, c, Request{Address: address})
			wantChart(t, source, want)
			if name := source.Files[len(source.Files)-1].Name; strings.Contains(name, "Chart.yaml") || !strings.HasSuffix(name, "a.yaml") {
				t.Errorf("the template is named %s", name)
			}
			c.Offline = true
			if again := get(t, c, Request{Address: address, Pin: source.Pin}); summary(again) != summary(source) || again.Pin != source.Pin {
				t.Errorf("the cache gives %s", summary(again))
			}
		})
	}
}

func TestChartLinks(t *testing.T) {
	files := smallChart("app", "1.0.0").under("app").and(layout{"apis/a.yaml": "", "app/crds": linkTo + "../apis", "app/more": linkTo + "../apis"})
	repo := newRepository(t, files.and(layout{
		"out/Chart.yaml": chartYAML("out", "1.0.0"), "out/file": linkTo + "../../outside",
		"loop/Chart.yaml": chartYAML("loop", "1.0.0"), "loop/again": linkTo + ".",
	}))
	for _, prefix := range []string{repo.folder + "/", "git::" + repo.url + "//"} {
		wantChart(t, get(t, new(Client), Request{Address: prefix + "app"}), "Chart.yaml crds/a.yaml more/a.yaml templates/a.yaml=1.0.0")
		outcome{address: "loop", err: "again: the link leads to a folder that holds it"}.check(t, new(Client), prefix)
	}
	outcome{address: "//out", err: "file: leads outside"}.check(t, new(Client), "git::"+repo.url)
}

func TestWhatIsNoChart(t *testing.T) {
	nested := smallChart("app", "1.0.0")
	for range 22 {
		nested = layout{"Chart.yaml": chartYAML("app", "1.0.0"), "charts/app.tgz": packageOf(t, "app", nested)}
	}
	dir := write(t, t.TempDir(), nested.under("nested").and(layout{
		"object/Chart.yaml": "kind: A", "above/app/Chart.yaml": "name: a",
		"both/Chart.yaml": chartYAML("a", "1.0.0"), "both/kustomization.yaml": "resources: [a.yaml]", "both/a.yaml": configMap("a"),
		"bare/Chart.yaml": "name: a", "broken/Chart.yaml": "[", "rule/Chart.yaml": "name: a", "rule/.helmignore": "**",
		"junk/Chart.yaml": chartYAML("a", "1.0.0"), "junk/charts/a.tgz": gzipOf(t, tarOf(t, layout{"a": ""})),
		"large/Chart.yaml": chartYAML("a", "1.0.0"), "large/charts/a.tgz": packageOf(t, "a", smallChart("a", "1.0.0").and(layout{"zeros": strings.Repeat("0", 2<<20)})),
	}))
	checkAll(t, &Client{Dir: dir, MaxBytes: 1 << 20}, "", []outcome{
		{address: "object", files: "object/Chart.yaml~kind: A"},
		{address: "object/Chart.yaml", files: "object/Chart.yaml=kind: A"},
		{address: "above", files: "above/app/Chart.yaml~name: a"},
		{address: "both", files: "both/a.yaml=" + configMap("a")},
		{address: "bare", err: "needs a name and a version"},
		{address: "broken", err: "broken: Chart.yaml: "},
		{address: "rule", err: ".helmignore: double-star"},
		{address: "junk", err: "charts/a.tgz: the archive is not a packaged chart"},
		{address: "large", err: "over the size limit"},
		{address: "nested", err: "nested deeper than the limit"},
	})
}

func TestChartLeavesOutTheOutput(t *testing.T) {
	dir := write(t, t.TempDir(), smallChart("app", "1.0.0").and(layout{"out/main.tf": ""}))
	wantChart(t, get(t, &Client{Dir: dir, Ignore: "out"}, Request{Address: "."}), "Chart.yaml templates/a.yaml=1.0.0")
}

func TestPinFromBeforeChartsStillGivesManifests(t *testing.T) {
	files := smallChart("app", "1.0.0")
	web := serveFiles(t, layout{"app.zip": zipOf(t, files)})
	c, request := &Client{CacheDir: t.TempDir()}, Request{Address: web.URL + "/app.zip"}
	request.Pin.Digest = fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil,
		"vendorize set 1\nstart 1 0\n.file 10 %d\nChart.yaml%sfile 16 5\ntemplates/a.yaml1.0.0", len(files["Chart.yaml"]), files["Chart.yaml"])))
	for _, c.Offline = range []bool{false, true} {
		if source := get(t, c, request); source.Files[0].ChartPath != "" || source.Pin != request.Pin {
			t.Errorf("got %+v", source)
		}
	}
}
