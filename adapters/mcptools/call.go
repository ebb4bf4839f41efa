package mcptools

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rs/zerolog"

	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/work"
)

func (c *Catalog) handle(ctx context.Context, t tool, request *mcp.CallToolRequest) *answer {
	work.GrowStack()
	started := time.Now()
	var reply *answer
	ctx, caller := c.identify(ctx, t, request)
	reader := c.audienceFor(request)
	arguments, err := t.input.arguments(request.Params.Arguments, "arguments")
	if err == nil {
		reply, err = c.call(withProgress(withAudience(ctx, reader), request), t, arguments)
	}
	line := c.log.Info().Str("tool", t.name).Strs("paths", loggedPaths(arguments)).Dur("duration", time.Since(started))
	if err != nil {
		reply = c.failure(t, err)
		line.Str("outcome", string(fault.CodeOf(err)))
	} else {
		line.Str("outcome", "ok")
	}
	if changed, ok := reply.Structured.(interface{ logTo(*zerolog.Event) }); ok {
		changed.logTo(line)
	}
	logCaller(ctx, line)
	caller.note(reply.Structured)
	line.Msg("call")
	if c.config.Snapshot != nil {
		reply.cite(c.config.Snapshot.Hash)
	}
	reply.tailor(reader)
	if _, stateless := request.Params.Meta[mcp.MetaKeyProtocolVersion]; stateless {
		reply.ResultType = "complete"
	}
	return reply
}

func (c *Catalog) call(ctx context.Context, t tool, arguments map[string]json.RawMessage) (reply *answer, err error) {
	if why := beyondGrant(ctx, t); why != "" {
		return nil, fault.New(fault.AccessDenied, "%s is not allowed: %s; the user can connect it again and allow more", t.name, why)
	}
	if how := c.switchedOff(t); how != "" {
		return nil, fault.New(fault.AccessDenied, "%s is switched off; %s", t.name, how)
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() {
		if cause := recover(); cause != nil {
			c.log.Error().Str("tool", t.name).Type("panic", cause).Bytes("stack", debug.Stack()).Msg("a tool panicked")
			err = fault.New(fault.Internal, "%s failed through a bug in the server; its log has the details", t.name)
		}
	}()
	out, err := t.run(ctx, arguments, c.config.MaxCharacters)
	if err != nil {
		return nil, err
	}
	return c.success(t, out)
}

const (
	maxLoggedPaths = 8
	maxLoggedChars = 1024
)

// loggedPaths picks out the arguments that are paths. No others may be logged.
func loggedPaths(arguments map[string]json.RawMessage) []string {
	var paths []string
	for _, name := range []string{"path", "paths", "source", "destination", "targetPath", "cwd"} {
		var one string
		var many []string
		if raw := arguments[name]; len(raw) > 0 && json.Unmarshal(raw, &many) != nil && json.Unmarshal(raw, &one) == nil {
			many = []string{one}
		}
		for _, path := range many[:min(len(many), maxLoggedPaths)] {
			paths = append(paths, text.Clip(path, maxLoggedChars))
		}
	}
	return paths
}

// progressInterval is the least time between two progress notifications.
const progressInterval = 100 * time.Millisecond

// withProgress forwards the work's progress, if the client asked for it.
func withProgress(ctx context.Context, request *mcp.CallToolRequest) context.Context {
	token := request.Params.GetProgressToken()
	if token == nil {
		return ctx
	}
	var sending sync.Mutex
	var last time.Time
	sent := 0
	return work.WithProgress(ctx, func(report work.Progress) {
		if report.Total == 1 || !sending.TryLock() {
			return
		}
		defer sending.Unlock()
		if time.Since(last) < progressInterval {
			return
		}
		message := fmt.Sprintf("%s: %d", report.Stage, report.Done)
		if report.Total > 0 {
			message += fmt.Sprintf(" of %d", report.Total)
		}
		// MCP wants a value that only grows, and each stage counts from nothing.
		sent++
		last = time.Now()
		params := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(sent), Message: message}
		_ = request.Session.NotifyProgress(ctx, params) // The work goes on without it.
	})
}
