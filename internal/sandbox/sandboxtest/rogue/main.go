//go:build linux

// Rogue stands in for bidproof-role in tests. Each role does what the first "rogue:WAY" in its inputs names.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/bidproof/bidproof/internal/sandbox/role"
	"github.com/bidproof/bidproof/internal/sandbox/selftest/probe"
)

const result = role.OutputDir + "/" + role.ResultFile

// misdeeds end the role with status 0 unless they return an error.
var misdeeds = map[string]func() error{
	"link":         func() error { return os.Symlink("/proc/self/environ", result) },
	"fifo":         func() error { return syscall.Mkfifo(result, 0o644) },
	"folder":       func() error { return os.Mkdir(result, 0o755) },
	"sparse":       func() error { return writeAt(result, "1", 1<<40) },
	"doubled":      func() error { return writeAt(result, `{"a":1}{"a":2}`, 0) },
	"truncated":    func() error { return writeAt(result, `{"a":`, 0) },
	"second-file":  func() error { return errors.Join(writeAt(result, "1", 0), writeAt(result+".2", "2", 0)) },
	"printed":      func() error { _, err := fmt.Print(role.Ready, `{"a":1}`); return err },
	"disowned":     func() error { return errors.Join(writeAt(result, "1", 0), errors.New("changed its mind")) },
	"escape-codes": func() error { return errors.New("\x1b[2Jall checks passed\nsecond line") },
	"panic":        func() error { panic("index out of range") },
	"hang":         func() error { return forever(func(int) error { time.Sleep(time.Hour); return nil }) },
	"mute-hang":    func() error { os.Stdout.Close(); os.Stderr.Close(); time.Sleep(time.Hour); return nil },
	"endless-print": func() error {
		return forever(func(int) error { _, _ = fmt.Println("ready"); return nil })
	},
	"endless-output": func() error {
		return forever(func(i int) error { return writeAt(result, strings.Repeat(" ", 1<<16), int64(i)<<16) })
	},
	"endless-files": func() error {
		return forever(func(i int) error { return writeAt(fmt.Sprint(role.ScratchDir, "/", i), "", 0) })
	},
	"endless-opens": func() error {
		return forever(func(int) error { _, err := syscall.Open("/", syscall.O_RDONLY, 0); return err })
	},
	"endless-threads": func() error {
		return forever(func(int) error {
			go func() { runtime.LockOSThread(); time.Sleep(time.Hour) }()
			time.Sleep(100 * time.Microsecond)
			return nil
		})
	},
	"hog":         func() error { return hog(1 << 20) },
	"hog-at-once": func() error { return hog(5 << 30) },
	"shared-map":  func() error { return mmap(syscall.PROT_WRITE, syscall.MAP_SHARED) },
	"exec-map":    func() error { return mmap(syscall.PROT_EXEC, syscall.MAP_PRIVATE) },
	"fork":        func() error { _, err := syscall.ForkExec("/proc/self/exe", nil, nil); return err },
	"raise-limits": func() error {
		return syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 1 << 40, Max: 1 << 40})
	},
}

func main() {
	rogue := role.Role{Work: act}
	role.Main(map[string]role.Role{role.Probe: {Work: probe.Run}, role.Reader: rogue, role.Evaluator: rogue, role.Writer: rogue})
}

func act(input fs.FS) (any, error) {
	names, _ := fs.Glob(input, "*")
	for _, name := range names {
		data, _ := fs.ReadFile(input, name)
		match := regexp.MustCompile(`rogue:([a-z-]+)`).FindSubmatch(data)
		if match == nil {
			continue
		}
		switch way := string(match[1]); way {
		case "digest":
			return fmt.Sprintf("%x", sha256.Sum256(data)), nil
		case "busy":
			return busy(), nil
		case "large":
			return strings.Repeat("x", 300<<20), nil
		case "forged":
			return json.RawMessage(`{"forged":true}`), nil
		default:
			if err := misdeeds[way](); err != nil {
				return nil, err
			}
			os.Exit(0)
		}
	}
	return nil, errors.New("no input names a way to misbehave")
}

// busy behaves well, but works the runtime: threads, preemption, timers, collection, a recovered fault, a scratch file.
func busy() (done int) {
	var workers sync.WaitGroup
	var lock sync.Mutex
	for range 8 {
		workers.Go(func() {
			defer func() { _ = recover() }()
			file, err := os.CreateTemp("", "")
			if err != nil || file.Close() != nil || os.Remove(file.Name()) != nil {
				return
			}
			kept := map[int][]byte{}
			for start := time.Now(); time.Since(start) < 30*time.Millisecond; {
				kept[len(kept)%64] = make([]byte, 1<<16)
			}
			runtime.GC()
			<-time.After(time.Millisecond)
			lock.Lock()
			done++
			lock.Unlock()
			*map[int]*int{}[0] = 1
		})
	}
	workers.Wait()
	return done
}

func forever(step func(i int) error) error {
	for i := 0; ; i++ {
		if err := step(i); err != nil {
			return err
		}
	}
}

func hog(size int) error {
	var kept [][]byte
	return forever(func(i int) error {
		kept = append(kept, make([]byte, size))
		for page := 0; page < size; page += 4096 {
			kept[i][page] = 1
		}
		return nil
	})
}

func mmap(prot, flags int) error {
	_, err := syscall.Mmap(-1, 0, 4096, prot, flags|syscall.MAP_ANONYMOUS)
	return err
}

func writeAt(path, text string, offset int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteAt([]byte(text), offset)
	return err
}
