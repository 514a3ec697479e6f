package strictjson_test

import (
	"testing"

	"github.com/bidproof/bidproof/internal/record/strictjson"
)

func TestOnlyOneValueWithKnownFieldsIsDecoded(t *testing.T) {
	for text, sound := range map[string]bool{`{"N": 1}` + "\n": true, `{"N": 1, "M": 2}`: false, `{"N": 1} {"N": 2}`: false, `{"N": 1} x`: false, ``: false} {
		var v struct{ N int }
		if err := strictjson.Decode([]byte(text), &v); (err == nil) != sound || sound && v.N != 1 {
			t.Errorf("%q gave %+v, %v", text, v, err)
		}
	}
}
