package syntax

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// A Quantity is an amount such as 500m or 2Gi. The zero value is 0, and no method changes one.
type Quantity struct {
	// nanos is the amount in billionths, the finest that Kubernetes keeps.
	nanos    *big.Int
	notation notation
	// spelling is the text, if the server would keep it.
	spelling string
}

type notation uint8

const (
	decimal notation = iota
	binary
	scientific
)

const (
	nanoDigits = 9
	// maxExponent bounds the work that one text can ask for. Kubernetes uses nothing beyond 2^63.
	maxExponent = 1000
)

var (
	// decimalSuffixes start at a billionth, and binarySuffixes at 1.
	decimalSuffixes = []string{"n", "u", "m", "", "k", "M", "G", "T", "P", "E"}
	binarySuffixes  = []string{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}

	unit       = big.NewInt(1e9)
	mostBinary = Count(math.MaxInt64).nanos
)

// Count returns a whole number.
func Count(n int64) Quantity { return Quantity{nanos: new(big.Int).Mul(big.NewInt(n), unit)} }

// written is the parts of a quantity's text. power is of 1024 for the binary notation, and otherwise of 10.
type written struct {
	whole, fraction string
	notation        notation
	power           int
}

func cutDigits(text string) (number, rest string) {
	rest = strings.TrimLeft(text, digits)
	return text[:len(text)-len(rest)], rest
}

func split(text string) (w written, ok bool) {
	suffix := text
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		suffix = text[1:]
	}
	w.whole, suffix = cutDigits(suffix)
	if rest, hasPoint := strings.CutPrefix(suffix, "."); hasPoint {
		w.fraction, suffix = cutDigits(rest)
	}
	if at := slices.Index(decimalSuffixes, suffix); at >= 0 {
		w.power = 3*at - nanoDigits
		return w, text != ""
	}
	// Kubernetes reads a text without digits as 0, unless it is far from 1.
	hasDigits := w.whole+w.fraction != ""
	if at := slices.Index(binarySuffixes, suffix); at >= 0 {
		w.notation, w.power = binary, at
		return w, hasDigits || at < 5
	}
	exponent, err := strconv.ParseInt(suffix[1:], 10, 64)
	w.notation, w.power = scientific, int(min(max(exponent, -maxExponent), maxExponent))
	return w, err == nil && (suffix[0] == 'e' || suffix[0] == 'E') && (hasDigits || w.power >= -nanoDigits)
}

// ParseQuantity reads a quantity. It rounds away from zero to a billionth.
func ParseQuantity(text string) (_ Quantity, ok bool) {
	w, ok := split(text)
	if !ok {
		return Quantity{}, false
	}
	nanos, _ := new(big.Int).SetString("0"+w.whole+w.fraction, 10)
	q := Quantity{nanos: nanos, notation: w.notation}
	if w.notation == binary {
		scale(nanos.Lsh(nanos, uint(10*w.power)), nanoDigits-len(w.fraction))
		if nanos.Cmp(mostBinary) > 0 {
			nanos.Set(mostBinary)
		}
	} else {
		scale(nanos, w.power+nanoDigits-len(w.fraction))
	}
	if text[0] == '-' {
		nanos.Neg(nanos)
	}
	if w.looksCanonical() {
		q.spelling = text
	}
	return q, true
}

// scale multiplies a number that is not negative by a power of ten, and rounds up.
func scale(n *big.Int, power int) {
	var factor big.Int
	if size := max(power, -power); size <= 18 {
		factor.SetInt64(int64(math.Pow10(size)))
	} else {
		factor.Exp(big.NewInt(10), big.NewInt(int64(size)), nil)
	}
	if power >= 0 {
		n.Mul(n, &factor)
	} else if _, remainder := n.QuoRem(n, &factor, new(big.Int)); remainder.Sign() != 0 {
		n.Add(n, big.NewInt(1))
	}
}

// looksCanonical reports whether the server keeps a text as it is. It takes some for canonical that are not, such as "+5" and "1.500".
func (w written) looksCanonical() bool {
	whole := strings.TrimLeft(w.whole, "0")
	if whole == "" {
		return false
	}
	if w.notation == binary {
		n, _ := strconv.Atoi(whole)
		return w.fraction == "" && len(whole)+3*w.power < 15 && n%8 != 0
	}
	last := w.power - len(w.fraction)
	return len(whole+w.fraction) <= 18 && last >= -nanoDigits && last%3 == 0 && !strings.HasSuffix(whole+w.fraction, "000")
}

// String returns the quantity as the API server writes it.
func (q Quantity) String() string {
	switch {
	case q.spelling != "":
		return q.spelling
	case q.Sign() == 0:
		return "0"
	}
	if whole, fraction := new(big.Int).QuoRem(q.nanos, unit, new(big.Int)); q.notation == binary && fraction.Sign() == 0 && whole.BitLen() > 10 {
		steps := min(int(whole.TrailingZeroBits())/10, len(binarySuffixes)-1)
		return whole.Rsh(whole, uint(10*steps)).String() + binarySuffixes[steps]
	}
	text := q.nanos.String()
	steps := (len(text) - len(strings.TrimRight(text, "0"))) / 3
	text = text[:len(text)-3*steps]
	if exponent := 3*steps - nanoDigits; steps >= len(decimalSuffixes) || q.notation == scientific && exponent != 0 {
		return text + "e" + strconv.Itoa(exponent)
	}
	return text + decimalSuffixes[steps]
}

func (q Quantity) amount() *big.Int {
	if q.nanos == nil {
		return new(big.Int)
	}
	return q.nanos
}

// Sign returns -1, 0 or 1.
func (q Quantity) Sign() int { return q.amount().Sign() }

// Cmp returns the sign of q minus other.
func (q Quantity) Cmp(other Quantity) int { return q.amount().Cmp(other.amount()) }

// Plus returns the sum, in the notation of the first that is not zero.
func (q Quantity) Plus(other Quantity) Quantity {
	if q.Sign() == 0 {
		return other
	}
	return Quantity{nanos: new(big.Int).Add(q.nanos, other.amount()), notation: q.notation}
}

// Times returns a multiple.
func (q Quantity) Times(n int) Quantity {
	return Quantity{nanos: new(big.Int).Mul(q.amount(), big.NewInt(int64(n))), notation: q.notation}
}

// Thousandths returns the amount in thousandths, rounded away from zero, as Kubernetes' own checks take it.
func (q Quantity) Thousandths() float64 {
	n := new(big.Int).Abs(q.amount())
	scale(n, 3-nanoDigits)
	size, _ := n.Float64()
	return size * float64(q.Sign())
}

// IsWhole reports whether the amount has no thousandths.
func (q Quantity) IsWhole() bool { return math.Mod(q.Thousandths(), 1000) == 0 }

// IsMultipleOf compares the two as whole numbers, each rounded up. other must be positive.
func (q Quantity) IsMultipleOf(other Quantity) bool {
	n, divisor := new(big.Int).Abs(q.amount()), new(big.Int).Set(other.nanos)
	scale(n, -nanoDigits)
	scale(divisor, -nanoDigits)
	return n.Rem(n, divisor).Sign() == 0
}
