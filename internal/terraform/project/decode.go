package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// MaxConfigMiB bounds a stack's configuration, and a plan.
const MaxConfigMiB = 256

// DecodeJSON reads JSON. Its errors quote nothing of the text, which may hold secrets.
func DecodeJSON(file string, text []byte, into any) error {
	err := json.Unmarshal(text, into)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return fmt.Errorf("%s is empty", file)
	case isSyntax && syntax.Error() == "unexpected end of JSON input":
		return fmt.Errorf("%s is cut off: its JSON ends too soon", file)
	case isSyntax:
		return fmt.Errorf("%s:%d: this is not valid JSON", file, 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
	case isMismatch:
		return fmt.Errorf("%s is not as Terraform would have it: %s has the wrong type", file, strings.TrimSuffix("the value "+mismatch.Field, " "))
	}
	return err
}
