package opendata

import (
	"encoding/json"

	"github.com/bidproof/bidproof/internal/money"
)

type releasePackage struct {
	URI           string    `json:"uri"`
	Version       string    `json:"version"`
	Extensions    []string  `json:"extensions"`
	PublishedDate string    `json:"publishedDate"`
	Publisher     publisher `json:"publisher"`
	Releases      []release `json:"releases"`
}

type publisher struct {
	Name string `json:"name"`
}

type release struct {
	OCID           string     `json:"ocid"`
	ID             string     `json:"id"`
	Date           string     `json:"date"`
	Tag            []string   `json:"tag"`
	InitiationType string     `json:"initiationType"`
	Language       string     `json:"language"`
	Parties        []party    `json:"parties,omitempty"`
	Buyer          *reference `json:"buyer,omitempty"`
	Tender         tenderPart `json:"tender"`
	Bids           struct {
		Details []bid `json:"details,omitempty"`
	} `json:"bids,omitzero"`
	Awards []awardPart `json:"awards,omitempty"`
}

type reference struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type party struct {
	reference
	Address address  `json:"address,omitzero"`
	Roles   []string `json:"roles"`
}

type address struct {
	Street string `json:"streetAddress"`
}

type tenderPart struct {
	ID                   string      `json:"id"`
	Title                string      `json:"title"`
	Status               string      `json:"status"`
	ProcuringEntity      *reference  `json:"procuringEntity,omitempty"`
	Items                []item      `json:"items,omitempty"`
	Lots                 []lot       `json:"lots,omitempty"`
	AwardCriteria        string      `json:"awardCriteria"`
	AwardCriteriaDetails string      `json:"awardCriteriaDetails"`
	NumberOfTenderers    int         `json:"numberOfTenderers"`
	Tenderers            []reference `json:"tenderers,omitempty"`
}

type lot struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"`
}

type item struct {
	ID          string      `json:"id"`
	Description string      `json:"description,omitempty"`
	Quantity    json.Number `json:"quantity"`
	Unit        unit        `json:"unit,omitzero"`
	RelatedLot  string      `json:"relatedLot,omitempty"`
}

type unit struct {
	Name string `json:"name"`
}

type value struct {
	Amount   json.Number    `json:"amount"`
	Currency money.Currency `json:"currency,omitempty"`
}

type bid struct {
	ID          string      `json:"id"`
	Status      string      `json:"status"`
	Description string      `json:"description,omitempty"`
	Tenderers   []reference `json:"tenderers"`
	Value       *value      `json:"value,omitempty"`
	RelatedLots []string    `json:"relatedLots,omitempty"`
	HasRank     bool        `json:"hasRank,omitempty"`
	Rank        int         `json:"rank,omitempty"`
}

type awardPart struct {
	ID          string      `json:"id"`
	Title       string      `json:"title"`
	Description string      `json:"description,omitempty"`
	Status      string      `json:"status"`
	Date        string      `json:"date,omitempty"`
	Value       *value      `json:"value,omitempty"`
	Suppliers   []reference `json:"suppliers"`
	Items       []item      `json:"items,omitempty"`
	RelatedLots []string    `json:"relatedLots,omitempty"`
	RelatedBids []string    `json:"relatedBids,omitempty"`
}
