package functions

import (
	"encoding/base64"
	"errors"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func predicate(test func(text, part string) bool) function.Function {
	return define(func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}, cty.String, cty.String)
}

// replace takes a pattern between slashes for a regular expression.
func replace(args []cty.Value) (cty.Value, error) {
	if pattern := args[1].AsString(); len(pattern) > 1 && pattern[0] == '/' && pattern[len(pattern)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(pattern[1:len(pattern)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}

func base64Encode(args []cty.Value) (cty.Value, error) {
	return cty.StringVal(base64.StdEncoding.EncodeToString([]byte(args[0].AsString()))), nil
}

func base64Decode(args []cty.Value) (cty.Value, error) {
	decoded, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil || !utf8.Valid(decoded) {
		return cty.NilVal, errors.New("needs UTF-8 text in base64")
	}
	return cty.StringVal(string(decoded)), nil
}
