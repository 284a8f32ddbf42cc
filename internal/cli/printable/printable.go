// Package printable makes names and values safe to print.
package printable

import (
	"strconv"
	"strings"
	"unicode"
)

// Line escapes what is not printable, so that no name or value can start a line of its own or steer a terminal.
func Line(line string) string {
	var text strings.Builder
	for _, r := range line {
		if unicode.IsGraphic(r) {
			text.WriteRune(r)
		} else {
			text.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return text.String()
}
