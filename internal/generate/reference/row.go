package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/provider-pulsar/provider-pulsar/internal/policy"
)

// A row is one field, as the Markdown of its cells.
type row struct {
	Name, Type, Default, Mutable, Description string
	policy.Notes
}

// The forms in which the API's comments give a default.
var (
	// "The default is 1." may go on with ", and", ", but", ", so" or ";", which then starts a sentence.
	defaultSentence = regexp.MustCompile(`\s*The default(?: is(?: to)?|(, at creation), is| follows) (.+?)(?:\.(?: |$)|(?:, and|, but|, so|;) )`)
	// restoresIt points back at that sentence.
	restoresIt    = regexp.MustCompile(`restores (it|that)\b`)
	leadingNumber = regexp.MustCompile(`^\d\w*`)
	defaultAside  = regexp.MustCompile(`(\w+) \(the default\)`)
)

func rowOf(f field) row {
	r := row{Name: f.name, Type: f.typeAndRange(), Mutable: "yes"}
	text := oneLine(f.schema.Description)
	if m := defaultSentence.FindStringSubmatch(text); m != nil {
		before, after, _ := strings.Cut(text, m[0])
		r.Default = m[2] + m[1]
		text = before + " " + capitalise(restoresIt.ReplaceAllString(after, "restores the default"))
	} else if m := defaultAside.FindStringSubmatch(text); m != nil {
		r.Default, text = m[1], strings.Replace(text, m[0], m[1], 1)
	}
	r.Default = prose(r.Default, append(f.enum(), leadingNumber.FindString(r.Default))...)
	if f.required() {
		r.Default = "**required**"
	}
	switch {
	case f.immutable():
		r.Mutable, text = "**no**", strings.TrimSuffix(strings.TrimSpace(text), " Immutable.")
	case f.standsForImmutable():
		r.Mutable = "same target"
	case strings.Contains(text, "at creation only"):
		r.Mutable = "no effect"
	}
	r.Description = prose(text, f.enum()...)
	return r
}

// withPolicy adds what the policy table knows of a field.
func (r row) withPolicy(f field, table policy.Table) row {
	i := slices.IndexFunc(table, func(p *policy.Row) bool { return slices.Contains(p.Fields, f.name) })
	// A quota's row also reads its retention policy, which has no unit and no special values.
	if i < 0 || len(f.schema.Enum) > 0 && table[i].Name != f.name {
		return r
	}
	p := table[i]
	r.Notes = p.Notes
	if units := strings.Split(p.Unit, " and "); len(units) == len(p.Fields) {
		r.Unit = units[slices.Index(p.Fields, f.name)]
	}
	if removal := p.Removal(); removal != "un-set" {
		r.Description += " **If removed, it is " + prose(removal, f.enum()...) + ".**"
	}
	if p.Since != "" {
		r.Description += " Needs Pulsar " + p.Since + " or later."
	}
	if p.Superuser {
		r.Description += " Needs a superuser."
	}
	return r
}
