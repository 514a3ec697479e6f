package role

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"
)

// The recogniser's parts, besides Tesseract's libraries, and the file in which it leaves its table of words.
const (
	Tesseract = "tesseract"
	Loader    = "loader"
	Model     = "eng.traineddata"
	WordsFile = "result.tsv"
)

// The solver's program, and the file in which it leaves all that it printed.
const (
	CBC     = "cbc"
	LogFile = "result.log"
)

// Only the first thread dies with the controller, so that must be the one which becomes another program.
func init() {
	if len(os.Args) > 1 && (os.Args[1] == Recogniser || os.Args[1] == Solver) {
		runtime.LockOSThread()
	}
}

// Recognise turns the process that was measured into Tesseract, which keeps its namespaces, filter and limits.
// It reads the picture as one block of lines, on one thread, so that it finds the same words each time.
func Recognise(fs.FS) (any, error) {
	return nil, become(Tesseract, InputDir+"/"+Source, OutputDir+"/result", "--tessdata-dir", PartsDir, "--dpi", "300", "--psm", "6", "-c", "tessedit_create_tsv=1")
}

// Solve turns the process into CBC in the same way, with the commands that the controller gave it.
// CBC only prints its bound, so its standard output becomes the result.
func Solve(commands []string, _ fs.FS) (any, error) {
	if err := os.Stdout.Close(); err != nil {
		return nil, err
	}
	// The lowest free descriptor is the one just closed.
	if fd, err := syscall.Open(OutputDir+"/"+LogFile, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_EXCL, 0o644); err != nil || fd != syscall.Stdout {
		return nil, errors.Join(err, errors.New("the solver's output could not be kept"))
	}
	return nil, become(CBC, commands...)
}

func become(program string, args ...string) error {
	return syscall.Exec(PartsDir+"/"+Loader, append([]string{Loader, "--library-path", PartsDir, PartsDir + "/" + program}, args...),
		[]string{"OMP_THREAD_LIMIT=1", "OPENBLAS_NUM_THREADS=1"})
}
