package termux

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// maxAnswer bounds the bytes read for one object. Real ones are a few hundred.
const maxAnswer = 64 << 10

var (
	errSilent = errors.New("no answer; is the Termux:API app installed, and exempt from battery optimisation?")
	errEnded  = errors.New("ended without a reading")
	// errEnough is how a listener stops a command that has done its job.
	errEnough = errors.New("enough")
)

// refusal is the app's reason for giving no reading, such as a missing
// permission. The command exits with 0 all the same.
type refusal string

func (r refusal) Error() string { return fmt.Sprintf("%.200q", string(r)) }

func denied(err error) bool {
	reason, ok := errors.AsType[refusal](err)
	return ok && strings.Contains(string(reason), "permission")
}

// listen runs a command and passes each JSON object that it prints to each,
// until that fails or the command ends or falls silent. The error is never nil.
func (r *Recorder) listen(ctx context.Context, each func([]byte) error, name string, args ...string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	cmd := command(ctx, name, args...)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = out.Close() }) // a stray child may hold the pipe open
	watchdog := time.AfterFunc(r.pace.patience, func() { cancel(errSilent) })
	defer watchdog.Stop()

	cancel(decodeObjects(out, func(object []byte) error {
		watchdog.Reset(r.pace.patience)
		return each(object)
	}))
	_ = cmd.Wait() // it was killed, or what it printed says more than its status
	return fmt.Errorf("%s: %w", name, context.Cause(ctx))
}

// ask runs a command that prints one object, and decodes that into answer.
func (r *Recorder) ask(ctx context.Context, answer any, name string, args ...string) error {
	err := r.listen(ctx, func(object []byte) error {
		return cmp.Or(json.Unmarshal(object, answer), errEnough)
	}, name, args...)
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	killChildrenToo(cmd)
	return cmd
}

func decodeObjects(out io.Reader, each func([]byte) error) error {
	limited := &io.LimitedReader{R: out, N: maxAnswer}
	in := bufio.NewReader(limited)
	// Some refusals are a line of plain text.
	if first, err := in.Peek(1); err == nil && first[0] > ' ' && first[0] != '{' {
		line, _ := in.ReadString('\n')
		return refusal(strings.TrimSpace(line))
	}
	for decoder := json.NewDecoder(in); ; limited.N = maxAnswer {
		var object json.RawMessage
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return errEnded
		} else if err != nil {
			return err
		}
		var failure struct {
			Error    refusal `json:"error"`
			APIError refusal `json:"API_ERROR"`
		}
		if err := json.Unmarshal(object, &failure); err != nil {
			return err
		}
		if reason := cmp.Or(failure.Error, failure.APIError); reason != "" {
			return reason
		}
		if err := each(object); err != nil {
			return err
		}
	}
}
