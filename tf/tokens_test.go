package tf_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/kubesynth/kubesynth/tf"
)

var tokenSeed = flag.Uint64("token-seed", 1, "the seed of the random expressions")

// expressions makes random expressions, each with the value that the same Go would compute.
type expressions struct {
	*rand.Rand
	number *float64
	text   *string
	list   *[]*string
}

const theText = `w"e\b ${x}`

var awkward = strings.Split(`a|e|E|-|+|.|0|9|e5|-1|.5|$|$$|%|{|}|"|'|\|\n|\d| |é|?|:|(|]|`+"\n|\r\n|\r|\t", "|")

func (e expressions) words() (text string) {
	for range e.IntN(4) {
		text += awkward[e.IntN(len(awkward))]
	}
	return text
}

// template joins random text and tokens as a program would with fmt.Sprintf.
func (e expressions) template() (template, value string) {
	for range 1 + e.IntN(3) {
		words := e.words()
		template, value = template+words, value+words
		switch e.IntN(4) {
		case 0:
			template, value = template+*e.text, value+theText
		case 1:
			template, value = template+*cdktf.Fn_Join(new(","), e.list), value+"a,b"
		case 2:
			template, value = template+fmt.Sprint(*e.number), value+"7"
		}
	}
	return template, value
}

func (e expressions) arithmetic(depth int) (expression any, value float64) {
	if depth == 0 {
		switch literal := float64(e.IntN(5) - 2); e.IntN(4) {
		case 0:
			return e.number, 7
		case 1:
			return cdktf.Fn_LengthOf(e.list), 2
		default:
			return literal, literal
		}
	}
	left, a := e.arithmetic(e.IntN(depth))
	right, b := e.arithmetic(e.IntN(depth))
	switch operator := e.IntN(7); {
	case operator == 0:
		return cdktf.Op_Sub(left, right), a - b
	case operator == 1:
		return cdktf.Op_Mul(left, right), a * b
	case operator == 2:
		return cdktf.Op_Negate(left), -a
	case operator == 3 && b > 0:
		return cdktf.Op_Mod(left, right), float64(int(a) % int(b))
	case operator == 4 && b != 0:
		return cdktf.Op_Div(cdktf.Op_Mul(left, right), right), a
	case operator == 5:
		condition, holds := e.logic(depth - 1)
		return cdktf.Fn_Conditional(condition, left, right), map[bool]float64{true: a, false: b}[holds]
	default:
		return cdktf.Op_Add(left, right), a + b
	}
}

func (e expressions) logic(depth int) (expression any, value bool) {
	if depth == 0 {
		literal := e.IntN(2) == 0
		return literal, literal
	}
	left, a := e.arithmetic(depth - 1)
	right, b := e.arithmetic(depth - 1)
	first, p := e.logic(depth - 1)
	second, q := e.logic(e.IntN(depth))
	template, text := e.template()
	choices := [][2]any{
		{cdktf.Op_Gt(left, right), a > b}, {cdktf.Op_Gte(left, right), a >= b}, {cdktf.Op_Lt(left, right), a < b}, {cdktf.Op_Lte(left, right), a <= b},
		{cdktf.Op_Eq(left, right), a == b}, {cdktf.Op_Neq(first, second), p != q},
		{cdktf.Op_And(first, second), p && q}, {cdktf.Op_Or(first, second), p || q}, {cdktf.Op_Not(first), !p},
		{cdktf.Op_Eq(e.list, []string{"a", "b"}), true},
		// A number token by itself stays a number, so the text has an end.
		{cdktf.Op_Eq(template+".", text+"."), true},
	}
	choice := choices[e.IntN(len(choices))]
	return choice[0], choice[1].(bool)
}

func TestTokensInRandomTextAndOperators(t *testing.T) {
	p := newProgram(t)
	e := expressions{
		Rand:   rand.New(rand.NewPCG(*tokenSeed, 0)),
		number: p.variable("number", 7).NumberValue(), text: p.variable("text", theText).StringValue(), list: p.variable("list", []string{"a", "b"}).ListValue(),
	}
	var cases [][2]any
	for range 80 {
		template, text := e.template()
		template, text = template+".", text+"."
		cases = append(cases, [2]any{tf.Literal(template), text}, [2]any{cdktf.Op_Eq(template, text), true}, [2]any{cdktf.Fn_Chomp(cdktf.Fn_RawString(&template)), text})
		// Otherwise it is a template of the user's own.
		if !strings.Contains(strings.ReplaceAll(template, "${TfToken", ""), "${") && !strings.Contains(template, "%{") {
			cases = append(cases, [2]any{template, text})
		}
		number, sum := e.arithmetic(3)
		condition, holds := e.logic(2)
		cases = append(cases, [2]any{number, sum + 0}, [2]any{condition, holds})
	}
	p.evaluates(cases)
}
