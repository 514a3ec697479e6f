package read_test

import (
	"strings"
	"testing"

	"github.com/bidproof/bidproof/internal/read"
	"github.com/bidproof/bidproof/internal/read/protocol"
)

// nest wraps text in the elements of a path.
func nest(path, text string) string {
	name, rest, deeper := strings.Cut(path, "/")
	if deeper {
		text = nest(rest, text)
	}
	tag, _, _ := strings.Cut(name, " ")
	return "<u:" + name + ">" + text + "</u:" + tag + ">"
}

func euros(path, amount string) string { return nest(path+` currencyID="EUR"`, amount) }

func ublQuotation(parts ...string) string {
	return `<?xml version="1.0" encoding="ISO-8859-1"?><Quotation xmlns="urn:oasis:names:specification:ubl:schema:xsd:Quotation-2" xmlns:u="u">` +
		nest("IssueDate", "2026-03-02+01:00") + nest("SellerSupplierParty/Party/PartyName/Name", "M\xfcller") + "\n" + strings.Join(parts, "\n") + "</Quotation>"
}

// ublLine is 30 units at 10.00.
func ublLine(id, rest string) string {
	return nest("QuotationLine", nest("ID", id)+nest("LineItem", nest(`Quantity unitCode="C62"`, "30")+euros("Price/PriceAmount", "10.00")+rest))
}

func adjustment(charge, amount string) string {
	return nest("AllowanceCharge", nest("ChargeIndicator", charge)+euros("Amount", amount))
}

func TestUBLQuotationsComeToTheirOwnTotal(t *testing.T) {
	line, promise := ublLine("1", ""), "Delivery/PromisedDeliveryPeriod/"
	const plain = "tax_included=false [1 x30 @10.00 each]"
	for _, c := range [][2]string{
		{line, plain},
		{adjustment("true", "25.00") + adjustment("false", "10.00") + line, "discount_percent=3.333 freight=25.00 " + plain},
		{ublLine("1", adjustment("false", "20.00")+euros("LineExtensionAmount", "280.00")), "tax_included=false [1 x30 @280.00 /30 =280.00 each]"},
		{ublLine("1", nest("Price", adjustment("false", "2.00"))), plain},
		{ublLine("1", nest(`Price/BaseQuantity unitCode="EA"`, "12")), "tax_included=false [1 x30 @10.00 /12 each]"},
		{ublLine("1", nest("Price", nest(`BaseQuantity unitCode="KGM"`, "1")+nest("OrderableUnitFactorRate", "5"))), "tax_included=false [1 x30 @50.00 each]"},
		{line + euros("TaxTotal/TaxAmount", "57.00") + euros("QuotedMonetaryTotal/PayableAmount", "400.00"), "tax_included=false tax_rate=19 unexplained_charge=43.00 [1 x30 @10.00 each]"},
		{line + euros("QuotedMonetaryTotal/PayableAmount", "340.00"), "tax_included=false unexplained_charge=40.00 [1 x30 @10.00 each]"},
		{line + euros("QuotedMonetaryTotal/PayableAmount", "270.00"), "tax_included=false unexplained_charge=-30.00 [1 x30 @10.00 each]"},
		{line + euros("TaxTotal/TaxAmount", "50.00") + euros("QuotedMonetaryTotal/PayableAmount", "300.00"), "tax_included=false tax_rate=16.667 unexplained_charge=-50.00 [1 x30 @10.00 each]"},
		{line + nest("QuotedMonetaryTotal", euros("TaxExclusiveAmount", "270.00")+euros("TaxInclusiveAmount", "324.00")), "tax_included=false tax_rate=18 unexplained_charge=-30.00 [1 x30 @10.00 each]"},
		{line + nest("QuotedMonetaryTotal", euros("TaxInclusiveAmount", "360.00")+euros("PayableAmount", "380.00")), "tax_included=false tax_rate=20 unexplained_charge=20.00 [1 x30 @10.00 each]"},
		{line + nest("QuotedMonetaryTotal", euros("PrepaidAmount", "100.00")+euros("PayableAmount", "200.00")), plain},
		{line + nest("QuotedMonetaryTotal", euros("TaxExclusiveAmount", "75.00")+euros("PayableAmount", "375.00")), "tax_included=false tax_rate=25 [1 x30 @10.00 each]"},
		{adjustment("true", "25.00") + adjustment("false", "30.00") + line + nest("QuotedMonetaryTotal", euros("AllowanceTotalAmount", "60.00")+euros("ChargeTotalAmount", "40.00")),
			"discount_percent=10 freight=40.00 " + plain},
		{line + nest("DeliveryTerms", adjustment("true", "25.00")), "freight=25.00 " + plain},
		{adjustment("false", "30.00") + line + nest("DeliveryTerms", adjustment("true", "25.00")), "delivery_charge=25.00 discount_percent=10 " + plain},
		{ublLine("1", nest("Delivery/DeliveryTerms", adjustment("true", "25.00"))), "delivery_charge=25.00 " + plain},
		{euros("QuotedMonetaryTotal/PayableAmount", "119.00") + euros("TaxTotal/TaxAmount", "19.00"), "price=119.00 tax_included=true tax_rate=19"},
		{ublLine("1", nest("Item/ClassifiedTaxCategory/Percent", "7")) + ublLine("2", nest("Item/ClassifiedTaxCategory/Percent", "19")),
			"tax_included=false tax_rate=13 [1 x30 @10.00 each] [2 x30 @10.00 each]"},
		{line + nest("TaxTotal", euros("TaxSubtotal/TaxAmount", "7.00")+euros("TaxSubtotal/TaxAmount", "38.00")), "tax_included=false tax_rate=15 [1 x30 @10.00 each]"},
		{ublLine("1", nest(`Price/BaseQuantity unitCode="DZN"`, "2")), "tax_included=false [1 x30 @10.00 /24 each]"},
		{line + nest(promise+"EndDate", "2026-03-30"), "delivery_days=28 " + plain},
		{ublLine("1", nest(promise+`DurationMeasure unitCode="WEE"`, "3")+nest("WarrantyInformation", "2 years")), "delivery_days=21 tax_included=false warranty_months=24 [1 x30 @10.00 each]"},
		{ublLine("1", nest(promise+"EndDate", "2026-03-30")) + ublLine("2", ""), plain + " [2 x30 @10.00 each]"},
		{line + nest("Delivery/RequestedDeliveryPeriod/EndDate", "2026-03-05"), plain},
		{line + nest(`ValidityPeriod/DurationMeasure unitCode="DAY"`, "60"), "tax_included=false validity_days=60 [1 x30 @10.00 each]"},
	} {
		r := read.Read(protocol.Request{Name: "q.xml"}, []byte(ublQuotation(c[0])))
		if r.Offer == nil {
			t.Errorf("%s\n%s", c[0], r.Failure)
		} else if got := sketch(r.Offer); got != "EUR "+c[1] || r.Offer.Name != "Müller" || r.Offer.Submitted.When != "2026-03-02" {
			t.Errorf("%s\n got %s from %s\nwant EUR %s", c[0], got, r.Offer.Name, c[1])
		}
	}
}

func TestAnInconsistentUBLTotalIsNotedAndNotUsed(t *testing.T) {
	totals := nest("QuotedMonetaryTotal", euros("LineExtensionAmount", "300.00")+euros("TaxExclusiveAmount", "75.00")+euros("TaxInclusiveAmount", "375.00"))
	o := read.Read(protocol.Request{Name: "q.xml"}, []byte(ublQuotation(totals, ublLine("1", "")))).Offer
	if got := sketch(o); got != "EUR price=300.00 tax_included=false tax_rate=25 [1 x30 @10.00 each]" {
		t.Error(got)
	}
	if len(o.Notes) != 1 || !strings.Contains(o.Notes[0].Text, "EUR 75.00") || o.Notes[0].At != "line 2" {
		t.Errorf("notes: %v", o.Notes)
	}
}

func TestUBLLinesGoByTheBuyersIDBeforeTheirOwnNumber(t *testing.T) {
	text := ublQuotation(ublLine("1", nest("Item/BuyersItemIdentification/ID", "2")), ublLine("2", nest("Item/BuyersItemIdentification/ID", "9")))
	o := read.Read(protocol.Request{Name: "q.xml"}, []byte(text)).Offer
	if o.Lines[0].Item != "2" || o.Lines[1].Item != "9" || o.OwnNumbers {
		t.Error(sketch(o))
	}
}

func TestWhatAUBLQuotationSaysBesidesIsLeftOver(t *testing.T) {
	line := ublLine("1", nest("Item/Name", "Desk"))
	reason := func(charge string) string {
		return nest("AllowanceCharge", nest("ChargeIndicator", charge)+nest("AllowanceChargeReason", "Trade-in")+euros("Amount", "5.00"))
	}
	for text, want := range map[string]string{
		nest("UBLVersionID", "2.1") + nest("BuyerCustomerParty/Party/Contact/Name", "Ann") + line:           "",
		ublLine("1", nest("Note", "desk")+nest("Item/Name", "Desk")+nest("WarrantyInformation", "2 years")): "",
		nest("Note", "Fuel is extra") + line:                                             "Fuel is extra;",
		ublLine("1", nest("Note", "Used")+nest("Item/AdditionalInformation", "Grade B")): "Used;AdditionalInformation: Grade B;",
		nest("DeliveryTerms/ID", "EXW") + line:                                           "DeliveryTerms: EXW;",
		nest("Unheard/Of", "12") + line:                                                  "Of: 12;",
		ublLine("1", nest("WarrantyInformation", "2 years if serviced by us")):           "WarrantyInformation: 2 years if serviced by us;",
		reason("true") + line:                                                            "",
		reason("false") + line:                                                           "AllowanceChargeReason: Trade-in;",
		strings.Replace(line, "</u:QuotationLine>", nest("AlternativeLineItem/Item/Name", "Table")+"</u:QuotationLine>", 1): `Proposed in place of "Desk": Table;`,
	} {
		got := ""
		for _, p := range read.Read(protocol.Request{Name: "q.xml"}, []byte(ublQuotation(text))).Offer.Unread {
			got += p.Text + ";"
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestOtherXMLIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`<RequestForQuotation xmlns="x"/>`:                         "not a UBL Quotation",
		ublQuotation(ublLine("1", ""))[:300]:                       "not valid XML",
		`<!DOCTYPE a [<!ENTITY b "c">]><Quotation>&b;</Quotation>`: "not valid XML",
		strings.Repeat("<a>", 100):                                 "more than 64 deep",
		ublQuotation():                                             "no price",
		ublQuotation(ublLine("1", nest(`LineExtensionAmount currencyID="USD"`, "1"))): "one currency",
	} {
		if r := read.Read(protocol.Request{Name: "q.xml"}, []byte(text)); !strings.Contains(r.Failure, want) {
			t.Errorf("%s\n got %s\nwant %s", text, r.Failure, want)
		}
	}
}
