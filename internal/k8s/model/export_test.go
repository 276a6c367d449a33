package model

// Reference is a row of the table.
type Reference struct {
	Path, Key string
	Selects   bool
}

// References returns the table, with the rows for every kind under ConfigMap.
func References() map[Kind][]Reference {
	table := map[Kind][]Reference{}
	for kind, rows := range references() {
		if kind == everyKind {
			kind = ConfigMap
		}
		for _, row := range rows {
			table[kind] = append(table[kind], Reference{row.path, row.key, row.form != byName})
		}
	}
	return table
}
