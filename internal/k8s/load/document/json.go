package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// isJSONStream reports whether text is a row of JSON objects. YAML reads most JSON, but neither
// such a row, which jq writes, nor a character escaped as a surrogate pair.
func isJSONStream(text []byte) bool {
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	for {
		if err := decoder.Decode(&struct{}{}); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// A jsonParser gives valid JSON the form of parsed YAML, with lines.
type jsonParser struct {
	text    []byte
	decoder *json.Decoder
	offset  int64
	line    int
}

func newJSONParser(text []byte) *jsonParser {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return &jsonParser{text: text, decoder: decoder, line: 1}
}

func (p *jsonParser) next() (*yaml.Node, error) {
	token, err := p.decoder.Token()
	if err != nil {
		return nil, err
	}
	end := p.decoder.InputOffset()
	p.line += bytes.Count(p.text[p.offset:end], []byte("\n"))
	p.offset = end

	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token := token.(type) {
	case nil:
		node.Tag = "!!null"
	case string:
		node.Tag, node.Style, node.Value = "!!str", yaml.DoubleQuotedStyle, token
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for p.decoder.More() {
			child, err := p.next()
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err = p.decoder.Token()
	default:
		node.Value = fmt.Sprint(token)
	}
	return node, err
}
