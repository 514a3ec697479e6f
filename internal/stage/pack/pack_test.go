package pack_test

import (
	"archive/zip"
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/host/local"
	"github.com/bidproof/bidproof/internal/host/local/localtest"
	"github.com/bidproof/bidproof/internal/record/attest"
	"github.com/bidproof/bidproof/internal/record/run"
	"github.com/bidproof/bidproof/internal/stage/audit"
	"github.com/bidproof/bidproof/internal/stage/pack"
	"github.com/bidproof/bidproof/test/expect"
)

type fixture struct {
	*testing.T
	runner  *local.Runner
	trusted []attest.PublicKey
}

func newFixture(t *testing.T) fixture {
	runner := localtest.Runner(t, local.Config{})
	return fixture{t, runner, []attest.PublicKey{expect.Must(attest.PublicKeyOf(runner.Signer.Public()))}}
}

func (f fixture) dir(o local.Outcome) audit.Dir {
	return audit.Dir{Store: f.runner.Store, Key: run.DefaultTenant.RunDir(o.RunID)}
}

func (f fixture) decide(o local.Outcome, supplier string) {
	expect.Must(audit.Decide(f.Context(), f.dir(o), f.trusted, f.runner.Signer, audit.Choice{Awards: []string{supplier}, By: "Board", Reason: "Agreed"}))
}

func (f fixture) gather(o local.Outcome) (*pack.Record, error) {
	return pack.Gather(f.Context(), f.dir(o), expect.Must(audit.Verify(f.Context(), f.dir(o), f.trusted)), f.trusted)
}

func (f fixture) pack(o local.Outcome, signer attest.Signer, leaveOut bool) []byte {
	var file bytes.Buffer
	if err := expect.Must(f.gather(o)).Write(f.Context(), &file, signer, leaveOut); err != nil {
		f.Fatal(err)
	}
	return file.Bytes()
}

func (f fixture) verify(file []byte) (*pack.Verified, error) {
	return pack.Verify(f.Context(), bytes.NewReader(file), int64(len(file)), f.trusted)
}

func (f fixture) refuses(what string, file []byte, saying string) {
	f.Helper()
	if _, err := f.verify(file); err == nil || !strings.Contains(err.Error(), saying) {
		f.Errorf("%s: want an error with %q, got %v", what, saying, err)
	}
}

type member struct {
	name string
	data []byte
	mode fs.FileMode
	// claims, if set, is the size that the member declares.
	claims uint64
	extra  string
}

func unzip(file []byte) (all []member) {
	for _, f := range expect.Must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File {
		all = append(all, member{name: f.Name, data: expect.Must(io.ReadAll(expect.Must(f.Open())))})
	}
	return all
}

func rezip(members []member, more ...member) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, m := range slices.Concat(members, more) {
		header, create := &zip.FileHeader{Name: m.name, Extra: []byte(m.extra)}, archive.CreateHeader
		if header.SetMode(m.mode | 0o600); m.claims > 0 {
			header.UncompressedSize64, header.CompressedSize64, create = m.claims, uint64(len(m.data)), archive.CreateRaw
		}
		expect.Must(expect.Must(create(header)).Write(m.data))
	}
	expect.Must(0, archive.Close())
	return file.Bytes()
}

func without(members []member, i int) []member { return slices.Delete(slices.Clone(members), i, i+1) }

func TestAnyMemberChangedRemovedOrAddedFails(t *testing.T) {
	f := newFixture(t)
	first := localtest.Publish(t, f.runner, localtest.Workstations())
	f.decide(first, "cedar")
	second := localtest.Publish(t, f.runner, localtest.Workstations())
	last := localtest.Publish(t, f.runner, localtest.Workstations())
	if _, err := f.gather(first); !errors.Is(err, audit.ErrReplaced) {
		t.Errorf("a replaced run: %v", err)
	}
	if _, err := f.gather(last); !errors.Is(err, audit.ErrUnsettled) {
		t.Errorf("while an earlier decision stands: %v", err)
	}
	f.decide(last, "northstar")
	f.decide(last, "harbor")
	members := unzip(f.pack(last, f.runner.Signer, false))
	p, err := f.verify(rezip(members, member{name: "runs/"}))
	if err != nil || !slices.Equal(p.Replaced, []run.ID{second.RunID, first.RunID}) || len(p.Runs[0].Decisions) != 2 || len(p.Runs[2].Decisions) != 1 {
		t.Fatalf("%+v, %v", p, err)
	}
	for i, m := range members {
		flipped := slices.Clone(m.data)
		flipped[len(flipped)/2] ^= 1
		f.refuses("changed", rezip(without(members, i), member{name: m.name, data: flipped}), m.name)
		f.refuses("lengthened", rezip(without(members, i), member{name: m.name, data: append(m.data, ' ')}), m.name)
		f.refuses("removed", rezip(without(members, i)), m.name+" is missing")
		f.refuses("doubled", rezip(members, m), "twice")
		f.refuses("added", rezip(members, member{name: m.name + "2", data: m.data}), m.name+`2" is not in the signed list`)
		f.refuses("made a link", rezip(without(members, i), member{name: m.name, data: m.data, mode: fs.ModeSymlink}), "is a link")
	}
	// Whoever drops the last decision must sign a new list, and has no trusted key to do it with.
	stranger := expect.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	f.refuses("another signer", f.pack(last, stranger, false), "not signed by a trusted key")
}

func TestAHostilePackIsRefusedUnread(t *testing.T) {
	f := newFixture(t)
	file := f.pack(localtest.Publish(t, f.runner, localtest.Workstations()), f.runner.Signer, false)
	members := unzip(file)
	list := len(members) - 1
	for _, name := range []string{"../x", "/etc/x", "runs/../../x", `runs\..\..\x`, "C:x", "../"} {
		f.refuses(name, rezip(members, member{name: name}), "outside the pack")
	}
	f.refuses("litter", rezip(members, member{name: path.Dir(members[0].name) + "/Thumbs.db"}), "not in the signed list")
	f.refuses("a huge list", rezip(members[:list], member{name: "pack.json", claims: 1 << 40}), "the limit is")
	f.refuses("a huge member", rezip(members[1:], member{name: members[0].name, claims: 1 << 40}), "has changed")
	size := uint64(len(members[0].data))
	f.refuses("one that goes on", rezip(members[1:], member{name: members[0].name, data: make([]byte, 10*size), claims: size}), "is damaged")
	f.refuses("cut short", file[:len(file)-30], "cut short")
	f.refuses("empty", nil, "not a pack")
}

func TestAPackThatAnotherProgramWouldUnpackDifferentlyFails(t *testing.T) {
	f := newFixture(t)
	file := f.pack(localtest.Publish(t, f.runner, localtest.Workstations()), f.runner.Signer, false)
	members, other := unzip(file), rezip(nil, member{name: "x"})
	first := members[0]
	f.refuses("a header's name", bytes.Replace(file, []byte(first.name), []byte("X"+first.name[1:]), 1), "as another file")
	first.extra = "up\x06\x00\x01CRC!x"
	f.refuses("a second name", rezip(members[1:], first), "as another file")
	f.refuses("an archive before it", slices.Concat(other, file), "before, between or after")
	f.refuses("bytes after it", slices.Concat(file, []byte("more")), "before, between or after")
}

func TestATabulationOfOtherContractsCanBeLeftOut(t *testing.T) {
	f := newFixture(t)
	const table = "case,supplier,item,quantity,unit price,Job Size\nR-2601,Oak,a,1,40,90\nR-2601,Oak,b,1,50,90\n"
	alone := localtest.Run(t, f.runner, localtest.Files{"one.csv": strings.ReplaceAll(table, "2601", "2500")}.Write(t)+"/one.csv")[0]
	if shared := expect.Must(f.gather(alone)).Shared(); shared != nil {
		t.Errorf("one contract: %v", shared)
	}
	o := localtest.Run(t, f.runner, localtest.Files{"all.csv": table + "R-2602,Walnut,a,1,123000.78,123456.78\nR-2602,Walnut,b,1,456,123456.78\n"}.Write(t)+"/all.csv")[0]
	if shared := expect.Must(f.gather(o)).Shared(); !slices.Equal(shared, []pack.Shared{{Name: "all.csv", Others: 1}}) {
		t.Errorf("two contracts: %v", shared)
	}
	for _, leaveOut := range []bool{false, true} {
		file := f.pack(o, f.runner.Signer, leaveOut)
		holds := slices.ContainsFunc(unzip(file), func(m member) bool {
			return bytes.Contains(m.data, []byte("Walnut")) || bytes.Contains(m.data, []byte("123456.78"))
		})
		p, err := f.verify(file)
		if err != nil || holds == leaveOut || (len(p.LeftOut) == 1 && p.LeftOut[0].Digest.SHA256 == p.Runs[0].Admission.Inputs[0].SHA256) != leaveOut {
			t.Fatalf("leaving out is %t: %+v, %v", leaveOut, p, err)
		}
		if leaveOut {
			f.refuses("another file in its place", rezip(unzip(file), member{name: p.LeftOut[0].Name, data: []byte(table)}), "not in the signed list")
		}
	}
}
