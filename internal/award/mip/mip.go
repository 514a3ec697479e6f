// Package mip puts a mixed integer program to the solver, CBC, and reads its answer. A program holds numbers only,
// so no supplier's text reaches the solver. Its figures are floating point, and no answer is to be trusted.
package mip

import (
	"errors"
	"fmt"
	"math"
)

// A Program asks for the values of its columns that keep every row at the least cost.
type Program struct {
	Columns []Column
	Rows    []Row
	// Ceiling, if set, is a cost that the answer must stay under.
	Ceiling *float64
	// Halvings lessens the work that the search may do.
	Halvings int
}

// A Column is one unknown.
type Column struct {
	Kind Kind
	Cost float64
}

// A Kind says which values a column takes. The solver branches on the kinds in this order.
type Kind int

// The kinds of column.
const (
	// Switch is 0 or 1, and decides much.
	Switch Kind = iota
	// Binary is 0 or 1.
	Binary
	// Count is a whole number from 0.
	Count
	// Real is any number.
	Real
)

// A Row holds a sum against a bound.
type Row struct {
	Terms []Term
	Sense Sense
	Bound float64
}

// A Term is a column with its factor.
type Term struct {
	Column int
	Factor float64
}

// A Sense says on which side of its bound a row must stay.
type Sense string

// The senses.
const (
	AtMost  Sense = "<="
	AtLeast Sense = ">="
	Equal   Sense = "="
)

// Margin is how much cheaper than the best so far an answer must be, for the solver to go on looking for it.
const Margin = 0.5

// An Answer is what the solver says of a program.
type Answer struct {
	// Values is by column, and nil where nothing was found.
	Values []float64
	// Hints is what the columns would be if they could take fractions. It is set where the search stopped before it found anything.
	Hints []float64
	// Finished is false where the search reached its bound on work. With no values, true means that there are none.
	Finished bool
	// Floor is a cost under which the solver says that there is no answer.
	Floor float64
}

// A Solver answers programs.
type Solver func(*Program) (Answer, error)

// ErrFalse is matched by the error for an answer that is shown to be untrue.
var ErrFalse = errors.New("the solver's answer is false")

// Add appends a column and returns its index.
func (p *Program) Add(kind Kind, cost float64) int {
	p.Columns = append(p.Columns, Column{kind, cost})
	return len(p.Columns) - 1
}

// check refuses values that no rounding error explains. Real columns are printed with too few digits to be checked.
func (p *Program) check(a Answer) error {
	const tolerance = 1e-5
	var cost, size float64
	for i, c := range p.Columns {
		v := a.Values[i]
		if c.Kind != Real && (math.Abs(v-math.Round(v)) > tolerance || v < -tolerance || c.Kind != Count && v > 1+tolerance) {
			return fmt.Errorf("%w: it takes %g of a choice that is all or nothing", ErrFalse, v)
		}
		cost, size = cost+c.Cost*math.Round(v), size+math.Abs(c.Cost*v)
	}
	if slack := 1 + tolerance*size; a.Floor > cost+slack || a.Finished && a.Floor < cost-slack || p.Ceiling != nil && cost > *p.Ceiling+slack {
		return fmt.Errorf("%w: it misstates what its allocation costs", ErrFalse)
	}
	for _, r := range p.Rows {
		sum, size := 0.0, math.Abs(r.Bound)
		for _, t := range r.Terms {
			sum, size = sum+t.Factor*math.Round(a.Values[t.Column]), max(size, math.Abs(t.Factor))
			if p.Columns[t.Column].Kind == Real {
				size = math.Inf(1)
			}
		}
		if over := sum - r.Bound; r.Sense != AtLeast && over > tolerance*size || r.Sense != AtMost && -over > tolerance*size {
			return fmt.Errorf("%w: its allocation breaks a condition that it was given", ErrFalse)
		}
	}
	return nil
}
