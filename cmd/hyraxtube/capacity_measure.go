package main

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"hyraxtube/internal/capacity/load"
	"hyraxtube/internal/capacity/trial"
	"hyraxtube/internal/pack"
)

func measureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "measure HUB-URL > FILE.csv",
		Short: "Time small bursts of simultaneous users on a hub of yours",
		Long: "Fill a scratch event on the hub, time bursts of users who search it, and delete it.\n" +
			"The CSV goes to standard output, for fit and plan. It stops by itself, within ten minutes.\n\n" +
			"It asks for the organiser's credential, unless that is in HYRAX_ADMIN_TOKEN.",
		Args: demand(cobra.ExactArgs(1), "name one hub to measure, such as http://192.168.1.20:8080"),
	}
	var t trial.Trial
	flags := cmd.Flags()
	flags.StringVar(&t.Credential, "admin-token", "", "the organiser's `credential`; here, other users of this machine can see it")
	flags.IntSliceVar(&t.Loads, "loads", []int{500, 1000, 1500}, "the `users` in each burst")
	flags.IntVar(&t.Repeats, "repeats", 20, "how many times each load is measured")
	flags.IntVar(&t.Items, "items", 5000, "how many items the scratch event holds")
	flags.DurationVar(&t.Patience, "patience", 10*time.Second, "stop if an answer takes this long")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if t.Hub, err = parseHub(args[0]); err != nil {
			return err
		}
		if err := checkTrial(t); err != nil {
			return err
		}
		if t.Credential, err = askCredential(cmd.ErrOrStderr(), t.Credential); err != nil {
			return err
		}
		table := pack.NewCSV(cmd.OutOrStdout(), "users", "seconds", "p50", "p99")
		t.Doing = func(step string) { fmt.Fprintln(cmd.ErrOrStderr(), step) }
		t.Measured = func(users int, times load.Times) {
			seconds := func(d time.Duration) string { return fmt.Sprintf("%.6f", d.Seconds()) }
			table.Row(strconv.Itoa(users), seconds(times.Mean()), seconds(times.Percentile(50)), seconds(times.Percentile(99)))
		}
		return errors.Join(t.Run(cmd.Context()), table.Close())
	}
	return cmd
}

// parseHub does not repeat a bad address, which may be a sign-in link.
func parseHub(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSuffix(address, "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || *u != (url.URL{Scheme: u.Scheme, Host: u.Host}) {
		return nil, errors.New("give the hub's address and nothing after it, such as http://192.168.1.20:8080")
	}
	return u, nil
}

func checkTrial(t trial.Trial) error {
	switch {
	case len(t.Loads) == 0 || slices.Min(t.Loads) < 1 || slices.Max(t.Loads) > trial.MaxUsers:
		return fmt.Errorf("each of the --loads must be from 1 to %d users", trial.MaxUsers)
	case t.Repeats < 1 || t.Repeats > trial.MaxRepeats:
		return fmt.Errorf("--repeats must be from 1 to %d", trial.MaxRepeats)
	case t.Items < 1 || t.Items > trial.MaxItems:
		return fmt.Errorf("--items must be from 1 to %d", trial.MaxItems)
	case t.Patience <= 0:
		return errors.New("--patience must be more than 0s")
	}
	return nil
}

// askCredential returns the one given, or else one typed without an echo.
func askCredential(prompt io.Writer, given string) (string, error) {
	if in := int(os.Stdin.Fd()); given == "" && term.IsTerminal(in) {
		fmt.Fprint(prompt, "The organiser's credential (the end of the sign-in link): ")
		typed, err := readSecret(in)
		if fmt.Fprintln(prompt); err != nil {
			return "", err
		}
		given = typed
	}
	if given = strings.TrimSpace(given); given == "" || strings.ContainsFunc(given, unicode.IsControl) {
		return "", errors.New("put the organiser's credential in HYRAX_ADMIN_TOKEN")
	}
	return given, nil
}

// readSecret reads in raw mode, where Ctrl-C ends the line. As a signal it
// would leave the read waiting, and a second one the terminal without its echo.
func readSecret(terminal int) (string, error) {
	state, err := term.MakeRaw(terminal)
	if err != nil {
		return "", err
	}
	typed, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, io.Discard}, "").ReadPassword("")
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return typed, errors.Join(err, term.Restore(terminal, state))
}
