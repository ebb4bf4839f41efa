package textfile

import (
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/fault"
)

// BOMPolicy says whether written text starts with a byte order mark.
type BOMPolicy string

// The policies. With none, a file keeps its BOM, and a new or re-encoded one is as with BOMAuto.
const (
	BOMAuto     BOMPolicy = "auto" // UTF-16 and UTF-32 get one, and UTF-8 where the project needs it
	BOMAlways   BOMPolicy = "always"
	BOMNever    BOMPolicy = "never"
	BOMPreserve BOMPolicy = "preserve"
)

// BOMPolicies names them all.
var BOMPolicies = []string{string(BOMAuto), string(BOMAlways), string(BOMNever), string(BOMPreserve)}

// Wants applies the policy to text in an encoding, for a file that had a BOM or not. Under
// BOMAuto, the caller still has to ask whether the project needs one in UTF-8.
func (p BOMPolicy) Wants(encoding *charset.Encoding, had bool) (bool, error) {
	possible := len(encoding.BOM()) > 0
	switch p {
	case BOMAlways:
		if !possible {
			return false, fault.Suggest(fault.New(fault.InvalidInput, "%s has no byte order mark; only Unicode encodings do", encoding), fault.UsualBOM)
		}
		return true, nil
	case BOMPreserve:
		return had && possible, nil
	case BOMNever:
		return false, nil
	case BOMAuto, "":
		return encoding.UnitSize() > 1, nil
	}
	return false, fault.New(fault.InvalidInput, "the choice of BOM must be one of %s", strings.Join(BOMPolicies, ", "))
}

// EndingPolicy says which line endings written text gets.
type EndingPolicy string

// The policies. With none, it is EndingsKeep.
const (
	EndingsKeep EndingPolicy = "keep" // the file's if they are uniform, or its project's if it has none
	EndingsLF   EndingPolicy = "lf"
	EndingsCRLF EndingPolicy = "crlf"
	EndingsAsIs EndingPolicy = "asis"
)
