package bundle

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/vendorize/vendorize/fetch"
	"github.com/vendorize/vendorize/filters"
	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/object"
	"github.com/vendorize/vendorize/internal/manifest/tree"
	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/pipeline/report"
	"github.com/vendorize/vendorize/internal/support/parallel"
)

// decoders read a file as kubectl does or, if a kustomization lists it, as kustomize does.
type decoders struct{ plain, listed decode.Decoder }

func (d *decoders) of(file fetch.File) *decode.Decoder {
	if file.Listed {
		return &d.listed
	}
	return &d.plain
}

// read decodes every source, and reports all the files that cannot be read.
func (r *Result) read() error {
	r.files = map[*tree.Node]string{}
	for _, item := range r.Items {
		r.context.SetFile(item, "")
	}
	decoders := &decoders{listed: decode.Decoder{KeepStrings: true}}
	objects, err := r.decode(decoders, r.Sources)
	learnt, withErr := r.decode(decoders, r.With)
	if err := errors.Join(err, withErr); err != nil {
		return err
	}
	if len(r.Sources) > 0 && len(objects) == 0 {
		return r.noObjects()
	}
	r.Objects, r.context.With = slices.Concat(r.Items, objects), learnt
	return nil
}

func (r *Result) noObjects() error {
	errs := []error{errors.New("the input holds no Kubernetes objects")}
	for _, notice := range r.notices[:min(len(r.notices), 10)] {
		errs = append(errs, fmt.Errorf("%s: %s", report.Place(notice), notice.Message))
	}
	return errors.Join(errs...)
}

func (r *Result) decode(decoders *decoders, sources []fetch.Source) ([]*yaml.RNode, error) {
	var files []fetch.File
	for _, source := range sources {
		files = append(files, source.Files...)
		for _, address := range source.Unpinned {
			r.notice(filters.Warning, config.RuleSources, nil, "the kustomization's remote base "+address+" is unpinned, so it can change between runs",
				"give it a commit as its ref, or list it as a source of its own").Position.File = source.Files[0].Name
		}
	}
	type decoded struct {
		documents []decode.Document
		err       error
	}
	results := parallel.Map(files, func(file fetch.File) (d decoded) {
		d.documents, d.err = decoders.of(file).Objects(file.Name, file.Data)
		return d
	})
	var nodes []*yaml.RNode
	var errs []error
	for i, file := range files {
		if len(results[i].documents) == 0 {
			errs = append(errs, r.skipOrFail(file, results[i].err))
		}
		for _, document := range results[i].documents {
			if node := r.adopt(file.Name, document); file.Listed && object.IsLocalConfig(document.Root) {
				r.notice(filters.Info, config.RuleSources, node, "the object is local configuration, which kustomize does not emit", "leave it out").Fixed = true
			} else {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes, errors.Join(errs...)
}

// skipOrFail reports a file that gave no objects, and returns its error if it may not be skipped.
func (r *Result) skipOrFail(file fetch.File, err error) error {
	fault, failed := errors.AsType[*decode.Error](err)
	switch {
	case failed && file.InFolder && slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(file.Name)):
		r.notice(filters.Warning, config.RuleSources, nil, "the kustomization is not built, since it is not at the top of the source, and its files are read as they are",
			"name its folder as the source; in a repository or an archive, with //FOLDER").Position.File = file.Name
	case failed && fault.NotManifest && file.InFolder:
		r.notice(filters.Warning, config.RuleSources, nil, "the file is skipped, since "+fault.Cause,
			"if it should hold objects, name it directly to see the error").Position = filters.Position{File: file.Name, Line: fault.Line}
	case failed:
		return fault
	default:
		r.notice(filters.Warning, config.RuleSources, nil, "the file is empty of objects",
			"check that it was saved or downloaded whole").Position = filters.Position{File: file.Name, Line: 1}
	}
	return nil
}

func (r *Result) adopt(file string, document decode.Document) *yaml.RNode {
	node := yaml.NewRNode(document.Root)
	r.context.SetFile(node, file)
	r.files[document.Root] = file
	for _, duplicate := range document.Duplicates {
		message := fmt.Sprintf("the key is set at %[1]s:%[2]d and again at %[1]s:%[3]d; the last one counts, as with kubectl", file, duplicate.FirstLine, duplicate.Line)
		finding := r.notice(filters.Warning, config.RuleDuplicateKey, node, message, "remove the one that you do not want")
		finding.Path, finding.Position.Line, finding.Fixed = duplicate.Path, duplicate.Line, true
	}
	return node
}
