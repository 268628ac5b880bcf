package testbed

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"time"
)

// These are below the ports that the kernel hands out, any of which it may give away before a server has started.
const firstPort, lastPort = 20000, 29999

// FreeAddress returns one on loopback that nothing listens on, and that no other test process will be given meanwhile.
func FreeAddress() (string, error) {
	address, err := reserveAddress()
	return address.String(), err
}

func reserveAddress() (address netip.AddrPort, err error) {
	for range 100 {
		address = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), firstPort+rand.N[uint16](lastPort-firstPort+1))
		if err = reserve(address.String()); err == nil {
			return address, nil
		}
	}
	return netip.AddrPort{}, fmt.Errorf("finding a free port from %d to %d: %w", firstPort, lastPort, err)
}

// reserve holds the UDP port of the same number, as a lock between processes that leaves no file behind.
func reserve(address string) error {
	lock, err := net.ListenPacket("udp", address)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return errors.Join(err, lock.Close())
	}
	time.AfterFunc(startTimeout, func() { _ = lock.Close() })
	return listener.Close()
}
