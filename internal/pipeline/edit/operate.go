package edit

import (
	"errors"
	"fmt"
	"sort"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"

	"github.com/vendorize/vendorize/internal/manifest/decode"
	"github.com/vendorize/vendorize/internal/manifest/tree"
)

// maxCopied bounds what the copy operations of all JSON patches may add to the objects, each of which could double one.
const maxCopied = 4 << 20

// The library has this limit only for all of its callers, kustomize among them.
func init() { jsonpatch.AccumulatedCopySizeLimit = maxCopied }

var errTooManyCopies = fmt.Errorf("what the patches' copy operations add is over the limit of %d MiB", maxCopied>>20)

// operate applies a JSON patch, and adds what it copies to a total. It does not use
// kustomize's filter, whose way through JSON turns dates into timestamps.
func (p patch) operate(root *tree.Node, copied *int) (*tree.Node, error) {
	body, original := tree.JSON(p.body), tree.JSON(root)
	operations, err := jsonpatch.DecodePatch(body)
	if err != nil {
		return nil, errors.New("each item of a JSON patch must be a map with op and path")
	}
	text, err := operations.Apply(original)
	*copied += max(0, len(text)-len(original)-len(body))
	if _, tooLarge := errors.AsType[*jsonpatch.AccumulatedCopySizeError](err); tooLarge || *copied > maxCopied {
		return nil, errTooManyCopies
	} else if err != nil {
		return nil, p.explain(operations, original, err)
	}
	patched, _ := decode.JSON(string(text))
	if !tree.IsMap(patched) {
		return nil, errors.New("the result is not an object")
	}
	return patched, nil
}

// explain names the operation that failed. The library's own words may quote a value.
func (p patch) explain(operations jsonpatch.Patch, original []byte, err error) error {
	failed := sort.Search(len(operations)-1, func(i int) bool {
		_, err := operations[:i+1].Apply(original)
		return err != nil
	})
	cause := "it is malformed, or does not fit the object"
	switch {
	case errors.Is(err, jsonpatch.ErrTestFailed):
		cause = "the test failed"
	case errors.Is(err, jsonpatch.ErrMissing), errors.Is(err, jsonpatch.ErrInvalidIndex):
		cause = "its path or its value is missing"
	}
	operation := p.body.Content[failed]
	return fmt.Errorf("operation %d (%s %s): %s", failed+1, tree.Text(operation, "op"), tree.Text(operation, "path"), cause)
}
