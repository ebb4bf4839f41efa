package main

import "regexp"

// quotedName matches a string of letters in Python source. That leaves out formats and identifiers.
var quotedName = regexp.MustCompile(`['"]([\pL\pM -]+)['"]`)

// quotedNames returns the people's names that one of Faker's locales lists.
func quotedNames(source []byte) ([]string, error) {
	var names []string
	for _, match := range quotedName.FindAllSubmatch(source, -1) {
		names = append(names, string(match[1]))
	}
	return names, nil
}
