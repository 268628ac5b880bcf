package problem

import (
	"strings"
	"testing"
)

func TestQuote(t *testing.T) {
	for said, quoted := range map[string]string{
		"StatusCode: 500, RequestID: 5a1f-77c0, api error InsufficientInstanceCapacity: none left.": "StatusCode: 500, " +
			"api error InsufficientInstanceCapacity: none left",
		"InvalidAMIID.NotFound: no [ami-1]\n\tstatus code: 400, request id: 9b-1": "InvalidAMIID.NotFound: no [ami-1] " +
			"status code: 400",
		"failed. err: PUT https://arm.example/vm\n---\nRESPONSE 409: 409 Conflict\nERROR CODE: OperationNotAllowed\n---\n" +
			"{\n \"error\": {\n  \"code\": \"OperationNotAllowed\",\n  \"message\": \"Over quota.\"\n }\n}\n": "" +
			"OperationNotAllowed: Over quota",
		"Not allowed. Encoded authorization failure message: s3cr3t": "Not allowed",
		"Value 's3cr3t' at 'userData' is too long":                   "Value at 'userData' is too long",
		"GET https://me:s3cr3t@images.example/a?sig=s3cr3t failed":   "GET https://images.example/a failed",
		`bad {"user_data": "s3 cr3t"} password=s3cr3t`:               `bad {"user_data": [hidden]} password=[hidden]`,
		"join abcdef.0123456789abcdef " + strings.Repeat("c2Vj", 12): "join [hidden] [hidden]",
		strings.Repeat("é-", 400):                                    strings.Repeat("é-", 300),
	} {
		if got := Quote(said); got != quoted {
			t.Errorf("Quote(%q) = %q, want %q", said, got, quoted)
		}
	}
}
