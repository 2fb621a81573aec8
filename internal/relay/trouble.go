package relay

import "log/slog"

// trouble logs when a repeated task starts to fail and when it stops, not each time.
type trouble struct{ failing bool }

func (t *trouble) note(logger *slog.Logger, err error, began, ended string) {
	switch {
	case err != nil && !t.failing:
		logger.Warn(began, "err", err)
	case err == nil && t.failing:
		logger.Info(ended)
	}
	t.failing = err != nil
}
