signet_engine.sv
