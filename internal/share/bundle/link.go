package bundle

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"tokscope/internal/model/human"
)

const (
	// MaxLink is the most characters that a link may have.
	MaxLink = 60_000

	// MaxLinkText is the most bytes of logs that a link may hold.
	MaxLinkText = 64 << 20
	linkPrefix  = "log="
)

// A TooLongError refuses to make a link, whose fragment would have Length characters.
// Length is 0 where the text is past what any link may unpack to.
type TooLongError struct{ Length int }

func (e *TooLongError) Error() string {
	if e.Length == 0 {
		return "these logs are too large for a link. Save a file instead"
	}
	return fmt.Sprintf("the link would have %s characters, and the limit is %s. Save a file instead",
		human.Count(e.Length), human.Count(MaxLink))
}

// Link returns the fragment of a link to b, without its "#". Its error is a *TooLongError.
func Link(b Bundle) (string, error) {
	if b.size() > MaxLinkText {
		return "", &TooLongError{}
	}
	fragment := linkPrefix + base64.RawURLEncoding.EncodeToString(encode(b))
	if len(fragment) > MaxLink {
		return "", &TooLongError{len(fragment)}
	}
	return fragment, nil
}

// IsLink reports whether a fragment, with or without its "#", claims to hold a bundle.
func IsLink(fragment string) bool {
	return strings.HasPrefix(strings.TrimPrefix(fragment, "#"), linkPrefix)
}

// OpenLink returns the bundle in a fragment. Its error is a sentence.
func OpenLink(fragment string) (Bundle, error) {
	code := strings.TrimPrefix(strings.TrimPrefix(fragment, "#"), linkPrefix)
	// A sentence around the link may have lent it a full stop or a bracket.
	b, err := open(strings.TrimRight(code, ".,;:!?)]>\"' "), MaxLinkText)
	if errors.Is(err, errTooLarge) {
		return b, fmt.Errorf("the link %w of 64 MiB", err)
	} else if err != nil {
		return b, fmt.Errorf("the link %w", err)
	}
	return b, nil
}

func open(code string, limit int64) (Bundle, error) {
	if len(code)%4 == 1 { // a cut may leave a character that is no whole byte
		code = code[:len(code)-1]
	}
	data, err := base64.RawURLEncoding.DecodeString(code)
	if err != nil {
		return Bundle{}, errDamaged
	}
	return decode(data, limit)
}
