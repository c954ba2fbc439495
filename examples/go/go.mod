module soma-example

go 1.26.0

require (
	google.golang.org/grpc v1.86.0
	google.golang.org/protobuf v1.36.12
	soma-protocol v0.0.0
)

require (
	github.com/gowebpki/jcs v1.0.2 // indirect
	golang.org/x/net v0.60.0 // indirect
	golang.org/x/sys v0.48.0 // indirect
	golang.org/x/text v0.42.0 // indirect
	google.golang.org/genproto/googleapis/rpc v0.0.0-20260921155816-b14227669459 // indirect
)

replace soma-protocol => ../../gen/go
