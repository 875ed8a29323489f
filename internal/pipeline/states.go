package pipeline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/vendorize/vendorize/internal/pipeline/config"
	"github.com/vendorize/vendorize/internal/terraform/state"
)

func (in *Input) readStates(dir string) error {
	in.MissingStates = map[string]error{}
	for _, name := range in.Spec.MovedFrom {
		s := state.State{File: name}
		data, err := os.ReadFile(config.Resolve(dir, name))
		if err == nil {
			s, err = state.Read(name, data)
		} else if err = fmt.Errorf("the state to move from cannot be read; once the move is applied, remove --moved-from or movedFrom: %w", err); errors.Is(err, fs.ErrNotExist) {
			in.MissingStates[name], err = err, nil
		}
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(in.States, func(earlier state.State) bool { return earlier.File == name }) {
			in.States = append(in.States, s)
		}
	}
	return nil
}

// states has what the output remembers in the place of each missing file, since a state is never committed.
func (in Input) states() ([]state.State, error) {
	states := slices.Clone(in.States)
	for i, s := range states {
		if missing := in.MissingStates[s.File]; missing != nil {
			remembered, known := in.Memory.States[s.File]
			if !known {
				return nil, missing
			}
			var err error
			if states[i], err = state.Recall(s.File, remembered); err != nil {
				return nil, err
			}
		}
	}
	return states, nil
}
