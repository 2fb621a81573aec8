package relay

import "log/slog"

// failureLog logs when a repeated task starts to fail and when it stops, not each time.
type failureLog struct{ failing bool }

func (l *failureLog) note(logger *slog.Logger, err error, began, ended string) {
	switch {
	case err != nil && !l.failing:
		logger.Warn(began, "err", err)
	case err == nil && l.failing:
		logger.Info(ended)
	}
	l.failing = err != nil
}
