package evidence

// A Call is one request to the supplier API.
type Call struct {
	RequestID string `json:"request_id"`
	Method    string `json:"method"`
	Path      string `json:"path"`
	// Status is 0 where no answer came, so that the request may or may not have arrived.
	Status int `json:"status,omitempty"`
}
