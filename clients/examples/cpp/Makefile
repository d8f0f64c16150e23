# Debian: apt-get install g++ make pkg-config libgrpc++-dev libprotobuf-dev protobuf-compiler-grpc
# Homebrew: brew install grpc pkg-config
PROTOS ?= ../../../protos
BUILD ?= build
API = $(wildcard $(PROTOS)/landlord/v1/*.proto)
# The protos that play.cc calls, and the protos that they import.
SERVICES = player table play
MESSAGES = $(SERVICES) bot cards errors game rules

# Lite stubs compile as one unit with play.cc, so gRPC's headers are read only once.
$(BUILD)/play: play.cc $(API)
	mkdir -p $(BUILD)
	protoc -I $(PROTOS) --cpp_out=lite:$(BUILD) --grpc_out=$(BUILD) \
	    --plugin=protoc-gen-grpc=$$(command -v grpc_cpp_plugin) $(API)
	$(CXX) -std=c++17 $(CXXFLAGS) -I $(BUILD) -o $@ play.cc \
	    $(MESSAGES:%=-include landlord/v1/%.pb.cc) $(SERVICES:%=-include landlord/v1/%.grpc.pb.cc) \
	    $$(pkg-config --cflags --libs grpc++ protobuf)
