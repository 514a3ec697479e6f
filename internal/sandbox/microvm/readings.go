// Package microvm tells a pod's own Nitro virtual machine from a kernel that it shares with others,
// and sets up the kernel of the first kind only.
package microvm

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// readingsSchema names the format of Readings.
const readingsSchema = "bidproof/readings/1"

// maxUptimeSeconds is above any Job's deadline. A guest boots with its pod, so it cannot be older.
const maxUptimeSeconds = 20 * 60

// Readings are what differs between a guest and the node that it runs on. What cannot be read is left empty.
type Readings struct {
	Schema        string   `json:"schema"`
	Kernel        string   `json:"kernel"`
	UptimeSeconds float64  `json:"uptime_seconds"`
	BlockDevices  []string `json:"block_devices"`
	Product       string   `json:"product"`
}

// Read takes the readings from a root file system.
func Read(root fs.FS) Readings {
	text := func(name string) string {
		data, _ := fs.ReadFile(root, name) // Prove refuses an empty reading
		return strings.TrimSpace(string(data))
	}
	r := Readings{Schema: readingsSchema, Kernel: text("proc/version"), Product: text("sys/class/dmi/id/product_name")}
	uptime, _, _ := strings.Cut(text("proc/uptime"), " ")
	r.UptimeSeconds, _ = strconv.ParseFloat(uptime, 64)
	devices, _ := fs.ReadDir(root, "sys/block")
	for _, device := range devices {
		r.BlockDevices = append(r.BlockDevices, device.Name())
	}
	return r
}

// Prove fails unless every reading is a guest's. Virtio disks and a recent boot are true of many
// shared machines too; the product name is not, but it is one string.
func (r Readings) Prove() error {
	has := func(prefix string) bool {
		return slices.ContainsFunc(r.BlockDevices, func(name string) bool { return strings.HasPrefix(name, prefix) })
	}
	var doubts []string
	for _, sign := range []struct {
		holds bool
		doubt string
	}{
		{strings.HasSuffix(r.Product, ".enclave"), "the product name does not end in .enclave"},
		{has("vd") && !has("nvme"), "the disks are not a guest's virtio disks"},
		{r.UptimeSeconds > 0 && r.UptimeSeconds <= maxUptimeSeconds, "the kernel did not boot with this pod"},
		{r.Kernel != "", "the kernel's build cannot be read"},
	} {
		if !sign.holds {
			doubts = append(doubts, sign.doubt)
		}
	}
	if doubts != nil {
		return errors.New("this pod is not in a Nitro guest: " + strings.Join(doubts, "; ") + " (" + r.String() + ")")
	}
	return nil
}

func (r Readings) String() string {
	return fmt.Sprintf("product %q, up %.0f s, disks %v, kernel %q", r.Product, r.UptimeSeconds, r.BlockDevices, r.Kernel)
}
