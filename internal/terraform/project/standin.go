package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"slices"

	"github.com/kubesynth/kubesynth/internal/base/files"
)

// A stand-in's first line starts so. The rest of it is the stack's own file, as a comment, so that a kill loses nothing.
var standInStart = []byte(`{"//": {"Run kubesynth deploy or a synth to bring back this file": `)

// StandIn has a stack's JSON file hold another configuration while use runs, since Terraform reads all files of a folder.
// The configuration is an object with no comment of its own.
func StandIn(file string, own, configuration []byte, use func() error) error {
	quoted, err := json.Marshal(string(own))
	if err != nil {
		return err
	}
	standIn := slices.Concat(standInStart, quoted, []byte("},\n"), bytes.TrimPrefix(configuration, []byte("{")))
	if err := files.Write(files.Change{Path: file, Old: own, New: standIn, Task: "preparing " + file}); err != nil {
		return err
	}
	err = use()
	return errors.Join(err, Restore(file))
}

// Restore brings back a stack's file, if a stand-in has its place.
func Restore(file string) error {
	text, _ := os.ReadFile(file) //nolint:gosec // Whoever reads it next reports a fault.
	rest, isStandIn := bytes.CutPrefix(text, standInStart)
	if !isStandIn {
		return nil
	}
	var own string
	if err := json.NewDecoder(bytes.NewReader(rest)).Decode(&own); err != nil {
		return err
	}
	return files.Write(files.Change{Path: file, Old: text, New: []byte(own), Task: "restoring " + file})
}
