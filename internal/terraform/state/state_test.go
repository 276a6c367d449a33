package state

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const whole = `{"version": 4, "serial": 7, "lineage": "a", "outputs": {"o": {"value": 1}}, "check_results": null, "resources": [
  {"mode": "data", "type": "t", "name": "a", "provider": "p", "instances": [{"attributes": {}}]},
  {"mode": "managed", "type": "t", "name": "a", "provider": "p", "instances": [{"deposed": "1", "attributes": {}}, {"private": "x", "attributes": {"n": 9007199254740993}}]},
  {"module": "module.m[0]", "mode": "managed", "type": "t", "name": "b", "provider": "provider[\"a.b/c\"].eu", "instances": [{"index_key": 0}, {"index_key": 1}]}]}`

func TestAStateLosesNothingOnItsWayBack(t *testing.T) {
	s, err := Parse([]byte(whole))
	require.NoError(t, err)
	assert.JSONEq(t, strings.Replace(whole, `"serial": 7`, `"serial": 8`, 1), string(s.Next()))
	assert.Contains(t, string(s.Next()), "9007199254740993")
}

func TestARecordMoves(t *testing.T) {
	s, err := Parse([]byte(whole))
	require.NoError(t, err)
	record := s.Take(Slot{"module.m[0]", "t", "b", 1.0})
	require.NotNil(t, record)
	assert.Equal(t, []string{"module.m[0].t.b", "eu"}, []string{record.Block(), record.Alias()})
	assert.Nil(t, s.Take(record.Slot))
	record.Slot = Slot{Type: "t", Name: "c"}
	s.Records = append(s.Records, record)

	var next struct{ Resources []resource }
	require.NoError(t, json.Unmarshal(s.Next(), &next))
	assert.Len(t, next.Resources[2].Instances, 1)
	assert.Equal(t, resource{Mode: managed, Type: "t", Name: "c", Provider: record.Provider, Instances: []map[string]any{{}}}, next.Resources[3])
}

func TestOtherTextsAreRefused(t *testing.T) {
	for _, text := range []string{"{", "[]", "null", `{"version": 5}`, `{"version": 4, "resources": 1}`} {
		_, err := Parse([]byte(text))
		assert.Error(t, err, text)
	}
}
