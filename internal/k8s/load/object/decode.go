package object

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubesynth/kubesynth/internal/base/diag"
	"github.com/kubesynth/kubesynth/internal/core/tree"
	"github.com/kubesynth/kubesynth/internal/k8s/fields"
)

// decode fills target from a document's value and reports each field that does not fit. A null
// leaves target zero, as it does in the API server.
func (r *reader) decode(value any, target reflect.Value, path tree.Path) {
	t := target.Type()
	fields, isObject := value.(map[string]any)
	items, isList := value.([]any)
	switch {
	case value == nil:
	case t.Kind() == reflect.Pointer:
		target.Set(reflect.New(t.Elem()))
		r.decode(value, target.Elem(), path)
	case isObject && IsNested(t):
		r.decodeStruct(fields, target, path)
	case isObject && t.Kind() == reflect.Map:
		target.Set(reflect.MakeMapWithSize(t, len(fields)))
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			if fields[key] == nil && r.release == nil {
				continue // as with kubectl apply, but not with Helm
			}
			element := reflect.New(t.Elem()).Elem()
			r.decode(fields[key], element, append(path, key))
			target.SetMapIndex(reflect.ValueOf(key).Convert(t.Key()), element)
		}
	case isList && t.Kind() == reflect.Slice && t != bytesType:
		target.Set(reflect.MakeSlice(t, len(items), len(items)))
		for i, item := range items {
			r.decode(item, target.Index(i), append(path, i))
		}
	case !decodeScalar(value, target):
		problem, remedy := mismatch(value, t)
		r.faults = append(r.faults, diag.Finding{Position: r.position(path), Path: path.String(), Message: problem, Remedy: remedy})
	}
}

// keepNullAnnotations makes empty text of the only nulls that kubectl apply does not drop.
func keepNullAnnotations(fields map[string]any, meta *metav1.ObjectMeta) {
	metadata, _ := fields["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	for key, value := range annotations {
		if value == nil {
			metav1.SetMetaDataAnnotation(meta, key, "")
		}
	}
}

func (r *reader) decodeStruct(values map[string]any, target reflect.Value, path tree.Path) {
	fields := Fields(target.Type())
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == key }); i >= 0 {
			r.decode(values[key], target.FieldByIndex(fields[i].Index), append(path, key))
			continue
		}
		names := make([]string, len(fields))
		for i, field := range fields {
			names[i] = field.Name
		}
		r.fault(append(path, key), "%s has no such field%s", target.Type().Name(), cmp.Or(suggest(key, names), unknownField))
		r.unknown = append(r.unknown, UnknownField{path: path.With(key), value: values[key]})
	}
}

const unknownField = " in Kubernetes " + fields.KubernetesVersion + "; check its spelling and indentation. " +
	"If your cluster is newer and has it, name the object in --untyped or Forms.Untyped, which makes it a kubernetes_manifest"

var (
	bytesType = reflect.TypeFor[[]byte]()
	// hugeQuantity matches numbers so long that parsing them would take minutes.
	hugeQuantity = regexp.MustCompile(`[eE][-+]?\d{4}|\d{100}`)
)

func decodeScalar(value any, target reflect.Value) bool {
	text, isText := value.(string)
	number, isWhole := value.(int64)
	truth, isBool := value.(bool)
	switch t := target.Type(); {
	case isText && t.Kind() == reflect.String:
		target.SetString(text)
	case isBool && t.Kind() == reflect.Bool:
		target.SetBool(truth)
	case isWhole && target.CanInt() && !target.OverflowInt(number):
		target.SetInt(number)
	case isText && t == bytesType:
		data, err := base64.StdEncoding.DecodeString(text)
		target.SetBytes(data)
		return err == nil
	case t == reflect.TypeFor[resource.Quantity]() && hugeQuantity.MatchString(text):
		return false
	case t.Kind() == reflect.Struct && !IsNested(t):
		data, err := json.Marshal(value)
		return err == nil && target.Addr().Interface().(json.Unmarshaler).UnmarshalJSON(data) == nil
	default:
		return false
	}
	return true
}

var expectations = map[reflect.Type]string{
	bytesType:                             "text in base64",
	reflect.TypeFor[resource.Quantity]():  "a quantity such as 500m, 2 or 128Mi",
	reflect.TypeFor[intstr.IntOrString](): "a whole number or text",
	reflect.TypeFor[metav1.Time]():        "a time such as 2006-01-02T15:04:05Z",
	reflect.TypeFor[metav1.MicroTime]():   "a time such as 2006-01-02T15:04:05.000000Z",
}

// mismatch says what belongs in a field. It never quotes the value, which could be a secret.
func mismatch(value any, t reflect.Type) (problem, remedy string) {
	if want, ok := expectations[t]; ok {
		return "must be " + want, ""
	}
	want := "an object"
	switch t.Kind() {
	case reflect.String:
		want = "text"
		switch value.(type) {
		case bool, int64, float64:
			remedy = "put quotes around it"
		}
	case reflect.Bool:
		want = "true or false"
	case reflect.Slice:
		want, remedy = "a list", `start each item with "- "`
	case reflect.Int32, reflect.Int64:
		want = fmt.Sprintf("a whole number of at most %d bits", t.Bits())
	}
	if _, isText := value.(string); isText && (t.Kind() == reflect.Bool || reflect.Zero(t).CanInt()) {
		remedy = "write it without quotes"
	}
	return fmt.Sprintf("must be %s, not %s", want, describe(value)), remedy
}

func describe(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case string:
		return "text"
	case bool:
		return "a boolean"
	case int64:
		return "a number"
	case float64:
		return "a decimal number"
	case []any:
		return "a list"
	default:
		return "an object"
	}
}

// suggest returns the end of a message that names the known word nearest to word, or "".
func suggest(word string, known []string) string {
	if nearest := diag.Nearest(word, known); nearest != "" {
		return fmt.Sprintf("; did you mean %s?", nearest)
	}
	return ""
}
