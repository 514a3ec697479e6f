package role

import (
	"encoding/json"
	"io/fs"
)

// The roles that do a run's work.
const (
	Reader = "reader"
	// PDFReader is the reader for a PDF or a scan, which has a binary of its own.
	PDFReader = "pdf-reader"
	// Recogniser finds the words in one picture that a PDFReader made.
	Recogniser = "recogniser"
	// Solver proposes an allocation, where lots depend on each other.
	Solver    = "solver"
	Evaluator = "evaluator"
	Writer    = "writer"
)

// The viewers are the readers under tighter limits, asked for a file as people see it. They take no part in an award.
const (
	Viewer    = "viewer"
	PDFViewer = "pdf-viewer"
)

// Compile, as the PDF reader's only argument, writes its engine's code to the folder of its own path and CodeSuffix.
const (
	Compile    = "compile"
	CodeSuffix = ".code"
)

// Probe is the role that tries what no role may do. It takes no part in an award.
const Probe = "probe"

// A role's inputs. Each gets a JSON request, and a reader gets one supplier's file too.
const (
	Request = "request.json"
	Source  = "source"
	// Words is what the recognisers found, for a reader that asked.
	Words = "words.json"
)

// Handle returns the role whose request is an In.
func Handle[In, Out any](work func(request In, input fs.FS) (Out, error)) Role {
	return Role{
		Work: func(input fs.FS) (any, error) {
			var request In
			data, err := fs.ReadFile(input, Request)
			if err == nil {
				err = json.Unmarshal(data, &request)
			}
			if err != nil {
				return nil, err
			}
			return work(request, input)
		},
		prepare: func() {
			go learn[Out]()
			learn[In]()
		},
	}
}

// learn has encoding/json study a type, which for a small case takes longer than the work does.
func learn[T any]() { _, _ = json.Marshal((*T)(nil)) }
