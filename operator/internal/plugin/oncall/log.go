package oncall

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Line is a line of a log, with the time at which the node's runtime got it.
type Line struct {
	Time time.Time `json:"time,omitzero"`
	Text string    `json:"text"`
}

// Log is one container's.
type Log struct {
	Open    func(*corev1.PodLogOptions) (io.ReadCloser, error)
	Options corev1.PodLogOptions
	// Keep, if set, picks the lines. Options.TailLines then counts those that it picks.
	Keep func(Line) bool
}

// Read passes each line on as it comes.
func (l *Log) Read(emit func(Line) error) error {
	options := l.Options
	if l.Keep == nil || options.TailLines == nil || *options.TailLines == 0 {
		return l.scan(&options, func(line Line) error {
			if l.Keep != nil && !l.Keep(line) {
				return nil
			}
			return emit(line)
		})
	}

	// The kubelet cannot count the lines that are kept, so all are read first.
	var tail []Line
	var last time.Time
	options.TailLines, options.Follow = nil, false
	err := l.scan(&options, func(line Line) error {
		if last = line.Time; l.Keep(line) {
			tail = append(tail, line)
			tail = tail[max(0, int64(len(tail))-*l.Options.TailLines):]
		}
		return nil
	})
	for i := 0; err == nil && i < len(tail); i++ {
		err = emit(tail[i])
	}
	if err != nil || !l.Options.Follow {
		return err
	}
	if options.Follow = true; !last.IsZero() {
		options.SinceSeconds, options.SinceTime = nil, &metav1.Time{Time: last}
	}
	return l.scan(&options, func(line Line) error {
		// SinceTime goes by whole seconds, so some lines come again.
		if !line.Time.After(last) || !l.Keep(line) {
			return nil
		}
		return emit(line)
	})
}

func (l *Log) scan(options *corev1.PodLogOptions, each func(Line) error) error {
	options.Timestamps = true
	stream, err := l.Open(options)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	for reader := bufio.NewReader(stream); ; {
		text, readErr := reader.ReadString('\n')
		if text != "" {
			if err := each(parseLine(text)); err != nil {
				return err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		} else if readErr != nil {
			return readErr
		}
	}
}

// parseLine keeps a line that has no time whole, since the kubelet's own complaints come that way.
func parseLine(text string) Line {
	text = strings.TrimRight(text, "\r\n")
	stamp, rest, _ := strings.Cut(text, " ")
	if at, err := time.Parse(time.RFC3339Nano, stamp); err == nil {
		return Line{Time: at, Text: rest}
	}
	return Line{Text: text}
}
