//go:build race

package testenv

func init() { raceDetector = true }
