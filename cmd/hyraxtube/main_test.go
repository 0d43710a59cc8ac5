package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"hyraxtube": main}) }

func TestCommands(t *testing.T) {
	start := time.Date(2026, 6, 1, 18, 0, 0, 0, time.UTC)
	files := []string{
		mediatest.Clip{Start: start, Place: &media.Point{Lat: 40.5, Lon: -3.5}}.Write(t),
		mediatest.Photo{Name: "IMG_20260601_200000.jpg"}.Write(t),
		mediatest.Log(t, start, 1, 1, 1),
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		for _, file := range files {
			if err := os.Symlink(file, filepath.Join(env.WorkDir, filepath.Base(file))); err != nil {
				return err
			}
		}
		return nil
	}})
}
