// Package functions holds the Terraform functions that validation blocks commonly
// call. Each gives Terraform's result, or an unknown value where it cannot be sure.
package functions

import (
	"strings"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Lookup returns the function of that name. For any other name it returns
// false and a function whose result is always unknown, so that can() and try()
// do not mistake a function that is missing here for a failure.
func Lookup(name string) (function.Function, bool) {
	if found, ok := functions[name]; ok {
		return found, true
	}
	return unknown, false
}

var unknown = variadic(func([]cty.Value) (cty.Value, error) { return cty.DynamicVal, nil })

// define returns a function of known, non-null arguments. Their elements may still be unknown.
func define(impl func(args []cty.Value) (cty.Value, error), types ...cty.Type) function.Function {
	spec := specOf(impl)
	for _, t := range types {
		spec.Params = append(spec.Params, function.Parameter{Type: t})
	}
	return function.New(spec)
}

// variadic returns a function of any number of known arguments, which may be null.
func variadic(impl func(args []cty.Value) (cty.Value, error)) function.Function {
	spec := specOf(impl)
	spec.VarParam = &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}
	return function.New(spec)
}

func specOf(impl func(args []cty.Value) (cty.Value, error)) *function.Spec {
	return &function.Spec{
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	}
}

var functions = map[string]function.Function{
	"abs":             stdlib.AbsoluteFunc,
	"alltrue":         define(decidedBy(cty.False), cty.List(cty.Bool)),
	"anytrue":         define(decidedBy(cty.True), cty.List(cty.Bool)),
	"base64decode":    define(base64Decode, cty.String),
	"base64encode":    define(base64Encode, cty.String),
	"can":             tryfunc.CanFunc,
	"ceil":            stdlib.CeilFunc,
	"chomp":           stdlib.ChompFunc,
	"chunklist":       stdlib.ChunklistFunc,
	"cidrhost":        define(onNetwork(cidrHost), cty.String, cty.Number),
	"cidrnetmask":     define(onNetwork(cidrNetmask), cty.String),
	"cidrsubnet":      define(onNetwork(cidrSubnet), cty.String, cty.Number, cty.Number),
	"coalesce":        variadic(coalesce),
	"coalescelist":    stdlib.CoalesceListFunc,
	"compact":         stdlib.CompactFunc,
	"concat":          stdlib.ConcatFunc,
	"contains":        variadic(contains),
	"csvdecode":       stdlib.CSVDecodeFunc,
	"distinct":        stdlib.DistinctFunc,
	"element":         stdlib.ElementFunc,
	"endswith":        predicate(strings.HasSuffix),
	"flatten":         stdlib.FlattenFunc,
	"floor":           stdlib.FloorFunc,
	"format":          stdlib.FormatFunc,
	"formatdate":      stdlib.FormatDateFunc,
	"formatlist":      stdlib.FormatListFunc,
	"indent":          stdlib.IndentFunc,
	"index":           define(index, cty.DynamicPseudoType, cty.DynamicPseudoType),
	"join":            stdlib.JoinFunc,
	"jsondecode":      stdlib.JSONDecodeFunc,
	"jsonencode":      stdlib.JSONEncodeFunc,
	"keys":            stdlib.KeysFunc,
	"length":          define(length, cty.DynamicPseudoType),
	"log":             stdlib.LogFunc,
	"lookup":          variadic(lookup),
	"lower":           stdlib.LowerFunc,
	"max":             stdlib.MaxFunc,
	"merge":           stdlib.MergeFunc,
	"min":             stdlib.MinFunc,
	"one":             define(one, cty.DynamicPseudoType),
	"parseint":        stdlib.ParseIntFunc,
	"pow":             stdlib.PowFunc,
	"range":           stdlib.RangeFunc,
	"regex":           stdlib.RegexFunc,
	"regexall":        stdlib.RegexAllFunc,
	"replace":         define(replace, cty.String, cty.String, cty.String),
	"reverse":         stdlib.ReverseListFunc,
	"setintersection": stdlib.SetIntersectionFunc,
	"setproduct":      stdlib.SetProductFunc,
	"setsubtract":     stdlib.SetSubtractFunc,
	"setunion":        stdlib.SetUnionFunc,
	"signum":          stdlib.SignumFunc,
	"slice":           stdlib.SliceFunc,
	"sort":            stdlib.SortFunc,
	"split":           stdlib.SplitFunc,
	"startswith":      predicate(strings.HasPrefix),
	"strcontains":     predicate(strings.Contains),
	"strrev":          stdlib.ReverseFunc,
	"substr":          stdlib.SubstrFunc,
	"sum":             define(sum, cty.List(cty.Number)),
	"timeadd":         stdlib.TimeAddFunc,
	"title":           stdlib.TitleFunc,
	"tobool":          stdlib.MakeToFunc(cty.Bool),
	"tolist":          stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap":           stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"tonumber":        stdlib.MakeToFunc(cty.Number),
	"toset":           stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"tostring":        stdlib.MakeToFunc(cty.String),
	"trim":            stdlib.TrimFunc,
	"trimprefix":      stdlib.TrimPrefixFunc,
	"trimspace":       stdlib.TrimSpaceFunc,
	"trimsuffix":      stdlib.TrimSuffixFunc,
	"try":             tryfunc.TryFunc,
	"upper":           stdlib.UpperFunc,
	"values":          stdlib.ValuesFunc,
	"zipmap":          stdlib.ZipmapFunc,
}
