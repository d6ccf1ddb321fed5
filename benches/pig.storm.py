import tempfile

import stormpy

rolls = " + ".join(f"1/6:(held'=min(held+{r},100-banked))" for r in range(2, 7))
with tempfile.NamedTemporaryFile("w", suffix=".nm") as source:
    source.write(f"""mdp
module pig banked : [0..100]; held : [0..100];
[roll] banked+held<100 -> 1/6:(held'=0) + {rolls};
[hold] held>0 -> (banked'=banked+held) & (held'=0);
endmodule
rewards [roll] true : 1/6; [hold] true : 1; endrewards""")
    source.flush()
    program = stormpy.parse_prism_program(source.name)
questions = stormpy.parse_properties("Rmin=? [F banked=100]", program)
model = stormpy.build_model[stormpy.Rational](program, questions)
results = stormpy.model_checking(model, questions[0], only_initial_states=True)
print(f"{float(results.get_value(model.initial_states[0])):.4f}")
