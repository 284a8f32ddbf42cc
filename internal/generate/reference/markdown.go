package main

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// literal matches a word that is typed and not read: camelCase, a path, a URL, a constant.
	literal = regexp.MustCompile(`^[a-z][a-z0-9]*[A-Z]|[_/*]|\w\w\.[a-z]|^[\["]|^\{\w+\}$|^(true|false|-1|0)$|^-partition-$`)
	// word splits off the punctuation of the sentence around it.
	word = regexp.MustCompile(`^(.+?)((?:'s)?[.,;:]?)$`)
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func capitalise(text string) string {
	first := min(len(text), 1)
	return strings.ToUpper(text[:first]) + text[first:]
}

func code(text string) string { return "`" + strings.ReplaceAll(text, "|", `\|`) + "`" }

// list writes each text as code.
func list(texts []string) string { return code(strings.Join(texts, "`, `")) }

// verbatim keeps a text from being read as markup.
var verbatim = strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;").Replace

// prose turns the plain text of a comment into a table's cell. values are further words to show as code.
func prose(text string, values ...string) string {
	words := strings.Fields(text)
	for i, w := range words {
		if m := word.FindStringSubmatch(w); literal.MatchString(m[1]) || slices.Contains(values, m[1]) {
			words[i] = code(m[1]) + m[2]
		} else {
			words[i] = verbatim(w)
		}
	}
	return strings.Join(words, " ")
}
