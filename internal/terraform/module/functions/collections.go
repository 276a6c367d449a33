package functions

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// decidedBy is alltrue for false and anytrue for true: one such element settles the result. Null counts as false.
func decidedBy(decisive cty.Value) func([]cty.Value) (cty.Value, error) {
	return func(args []cty.Value) (cty.Value, error) {
		result := decisive.Not()
		for _, element := range args[0].AsValueSlice() {
			if !element.IsKnown() {
				result = cty.UnknownVal(cty.Bool)
			} else if element.RawEquals(cty.True) == decisive.True() {
				return decisive, nil
			}
		}
		return result, nil
	}
}

func length(args []cty.Value) (cty.Value, error) {
	switch value := args[0]; {
	case value.Type() == cty.String:
		return stdlib.Strlen(value)
	case value.CanIterateElements():
		return value.Length(), nil
	}
	return cty.NilVal, errors.New("needs a string or a collection")
}

func coalesce(args []cty.Value) (cty.Value, error) {
	types := make([]cty.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	common, _ := convert.UnifyUnsafe(types)
	if common == cty.NilType {
		return cty.NilVal, errors.New("needs arguments of one type")
	}
	for _, arg := range args {
		value, err := convert.Convert(arg, common)
		if err != nil || !value.IsNull() && !value.RawEquals(cty.StringVal("")) {
			return value, err
		}
	}
	return cty.NilVal, errors.New("every argument is null or empty")
}

func lookup(args []cty.Value) (cty.Value, error) {
	if len(args) < 2 || len(args) > 3 || args[0].IsNull() || args[1].IsNull() || !args[0].Type().IsMapType() && !args[0].Type().IsObjectType() {
		return cty.NilVal, errors.New("needs a map, a key and an optional default")
	}
	key, err := convert.Convert(args[1], cty.String)
	if err != nil {
		return cty.NilVal, err
	}
	element, found := args[0].AsValueMap()[key.AsString()]
	switch {
	case found:
		return element, nil
	case len(args) == 2:
		return cty.NilVal, errors.New("the key is not in the map")
	case args[0].Type().IsMapType():
		return convert.Convert(args[2], args[0].Type().ElementType())
	}
	return args[2], nil
}

func index(args []cty.Value) (cty.Value, error) {
	if !args[0].Type().IsListType() && !args[0].Type().IsTupleType() {
		return cty.NilVal, errors.New("needs a list")
	}
	for i, element := range args[0].AsValueSlice() {
		if equal := element.Equals(args[1]); !equal.IsKnown() {
			return cty.UnknownVal(cty.Number), nil
		} else if equal.True() {
			return cty.NumberIntVal(int64(i)), nil
		}
	}
	return cty.NilVal, errors.New("the value is not in the list")
}

func one(args []cty.Value) (cty.Value, error) {
	collection := args[0]
	if t := collection.Type(); !t.IsListType() && !t.IsSetType() && !t.IsTupleType() {
		return cty.NilVal, errors.New("needs a list or a set")
	}
	switch {
	case !collection.Length().IsKnown():
		return cty.DynamicVal, nil
	case collection.LengthInt() == 0:
		return cty.NullVal(cty.DynamicPseudoType), nil
	case collection.LengthInt() == 1:
		return collection.AsValueSlice()[0], nil
	}
	return cty.NilVal, errors.New("needs at most one element")
}

func sum(args []cty.Value) (cty.Value, error) {
	if args[0].LengthInt() == 0 {
		return cty.NilVal, errors.New("needs at least one number")
	}
	total := cty.Zero
	for _, number := range args[0].AsValueSlice() {
		if number.IsNull() {
			return cty.NilVal, errors.New("cannot add null")
		}
		total = total.Add(number)
	}
	return total, nil
}

// contains leaves a search for null undecided: it fails in some versions of Terraform and not in others.
func contains(args []cty.Value) (cty.Value, error) {
	if len(args) == 2 && args[1].IsNull() {
		return cty.UnknownVal(cty.Bool), nil
	}
	return stdlib.ContainsFunc.Call(args)
}
