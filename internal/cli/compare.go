package cli

import (
	"context"
	"errors"
	"strings"
)

func (c *call) compare(context.Context) error {
	result, err := c.engine.Comparison(c.view)
	if err != nil {
		return err
	}
	if result.Empty != "" {
		c.warn(result.Empty)
	} else if err := c.writeRows(result.AppendJSONL(nil), func() error { return c.writeDocument(result.Document) }); err != nil {
		return err
	}
	if c.failBelow > 0 {
		if failures := result.Below(c.failBelow); len(failures) > 0 {
			return gateError{errors.New(strings.Join(failures, "\n"))}
		}
	}
	return nil
}
