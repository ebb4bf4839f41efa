package work

import "runtime"

// GrowStack gives a new goroutine the stack that a tool's call comes to need. Growing it while it is
// shallow is much quicker than doubling it several times from deep within the call.
//
//go:noinline
func GrowStack() {
	var room [40 << 10]byte
	runtime.KeepAlive(&room)
}
