; Plays tunes and effects, 50 ticks a second on PAL and on NTSC. `encoding.rs` describes a tune's bytes.
;
; There are four channels: one for each voice of the tune, and one for an effect, which takes the third voice while
; it lasts. Each plays an instrument, which is a chain of steps. Step 0 is silence, and so is instrument 0.

SID_CHIP        = $d400
SID_FREQUENCY   = 0
SID_PULSE       = 2
SID_CONTROL     = 4
SID_ATTACK      = 5
SID_RELEASE     = 6
SID_VOICE_BYTES = 7
SID_VOLUME      = 24

EFFECT_CHANNEL  = 3
NO_VOICE        = $ff
GATE_OPEN       = $ff
GATE_SHUT       = $fe
; A note is silent for two ticks first, or the SID's envelope could be 33 ms late.
START_TICKS     = 3
; A step that lasts counts down from 256. From here on, its pitch wavers.
VIBRATO_START   = 246
; 31 of NTSC's frames in 37 are as many as PAL has.
NTSC_SKIPS      = 6
NTSC_FRAMES     = 37
SOUND_STATE_BYTES = 78

.segment "ZEROPAGE"
score:          .res 2

.segment "BSS"
pitch_low:      .res NOTES
pitch_high:     .res NOTES
sound_state:    .res SOUND_STATE_BYTES

; For each voice of the tune.
voice_place_low     = sound_state
voice_place_high    = sound_state + 3
voice_back_low      = sound_state + 6
voice_back_high     = sound_state + 9
voice_beats_left    = sound_state + 12
voice_length        = sound_state + 15
voice_shift         = sound_state + 18
voice_instrument    = sound_state + 21
; For each channel.
channel_note        = sound_state + 24
channel_instrument  = sound_state + 28
channel_step        = sound_state + 32
channel_ticks_left  = sound_state + 36
channel_delay       = sound_state + 40
channel_gate        = sound_state + 44
channel_wave        = sound_state + 48
channel_pitch_low   = sound_state + 52
channel_pitch_high  = sound_state + 56
channel_bend        = sound_state + 60
channel_sweep       = sound_state + 64
channel_voice       = sound_state + 68      ; the offset of its registers, or NO_VOICE

tune_wanted         = sound_state + 72
tune_playing        = sound_state + 73
effect_wanted       = sound_state + 74
beat_timer          = sound_state + 75      ; in eighths of a tick
ntsc_phase          = sound_state + 76
sound_mask          = sound_state + 77      ; 0 while muted, and else $ff

.segment "CODE"

; Needs is_ntsc.  Destroys A, X, Y.
.proc sound_reset
    lda #0
    ldx #SOUND_STATE_BYTES
@clear:
    sta sound_state-1,x
    dex
    bne @clear
    dec sound_mask
    dec tune_playing
    lda #SID_VOICE_BYTES
    sta channel_voice+1
    asl
    sta channel_voice+EFFECT_CHANNEL
    stx SID_CHIP + SID_VOLUME-1     ; no voice goes through the filter
    ldy #11
    lda is_ntsc
    beq @is_pal
    ldy #23
@is_pal:
    ldx #NOTES-1
@highest:
    lda top_octave_low,y
    sta pitch_low,x
    lda top_octave_high,y
    sta pitch_high,x
    dey
    dex
    cpx #NOTES-12
    bcs @highest
@lower:
    lda pitch_high+12,x
    lsr
    sta pitch_high,x
    lda pitch_low+12,x
    ror
    sta pitch_low,x
    dex
    bpl @lower
    rts
.endproc

; In: A = a key that was pressed.  Keeps A.  Destroys X.
.proc sound_key
    cmp #MUTE_KEY
    bne @done
    ldx #ACTIONS
    jsr key_action
    inx
    bne @is_bound
    jsr sound_toggle
@is_bound:
    lda #MUTE_KEY
@done:
    rts
.endproc

.proc sound_toggle
    lda sound_mask
    eor #$ff
    sta sound_mask
    rts
.endproc

.proc sound_frame
    ldy tune_wanted
    cpy tune_playing
    beq @goes_on
    jmp tune_start
@goes_on:
.if ::HAS_PSID
    jsr psid_frame
.endif
    lda is_ntsc
    beq @tick
    lda ntsc_phase
    sec
    sbc #NTSC_SKIPS
    sta ntsc_phase
    bcs @tick
    adc #NTSC_FRAMES
    sta ntsc_phase
    rts
@tick:
    ldx #EFFECT_CHANNEL
    ldy effect_wanted
    beq @effect
    jsr note_start
    lda #0
    sta effect_wanted
@effect:
    lda #2 * SID_VOICE_BYTES
    ldy channel_step+EFFECT_CHANNEL
    beq @share
    lda beat_timer          ; it waits out a tick in which all voices read, to keep that one short
    lsr
    lsr
    ora voice_beats_left
    ora voice_beats_left+1
    ora voice_beats_left+2
    lsr
    beq @waits
    jsr channel_play
@waits:
    lda #NO_VOICE
@share:
    dex
    sta channel_voice,x
    ldy tune_playing
.if ::HAS_PSID
    cpy #FIRST_PSID
    bcs @done
.endif
    lda sound_mask
    and #15
    sta SID_CHIP + SID_VOLUME
    lda beat_timer
    sec
    sbc #8
    sta beat_timer
    bcs @between_beats
    adc tune_beat,y
    sta beat_timer
@on_a_beat:
    dec voice_beats_left,x
    bne @play
    jsr voice_read
@play:
    jsr channel_play
    dex
    bpl @on_a_beat
@done:
    rts
@between_beats:
    jsr channel_play
    dex
    bpl @between_beats
    rts
.endproc

; In: Y = a tune.
.proc tune_start
    sty tune_playing
.if ::HAS_PSID
    lda #0
    sta SID_CHIP + SID_VOLUME-1
    cpy #FIRST_PSID
    bcc @is_notated
    jmp psid_start
@is_notated:
.endif
    ldx #2
@voice:
    txa                     ; a tune starts with a jump for each voice
    asl
    ldy tune_playing
    adc tune_low,y
    sta voice_place_low,x
    lda tune_high,y
    adc #0
    sta voice_place_high,x
    ldy #0
    sty beat_timer
    tya
    sta voice_shift,x
    jsr note_start
    lda #1
    sta voice_beats_left,x
    dex
    bpl @voice
    rts
.endproc

; In: X = a voice.  Reads up to its next note, rest or hold.  Keeps X.
.proc voice_read
    lda voice_place_low,x
    sta score
    lda voice_place_high,x
@moved:
    sta score+1
    ldy #$ff
@next:
    iny
    lda (score),y
    bmi @high
    cmp #SCORE_RETURN
    bcc @event
    beq @return
    sbc #SCORE_NO_SHIFT
    sta voice_shift,x
    jmp @next
@return:
    lda #0
    sta voice_shift,x
    lda voice_back_low,x
    sta score
    lda voice_back_high,x
    jmp @moved
@high:
    cmp #SCORE_LENGTH
    bcc @instrument
    cmp #SCORE_GO
    bcs @go
    sbc #SCORE_LENGTH-2     ; carry is clear, and the shortest is 1
    sta voice_length,x
    bne @next
@instrument:
    cmp #SCORE_FIRST_DRUM
    bcs @event
    and #$3f
    sta voice_instrument,x
    bpl @next
@go:
    and #$1f
    pha
    iny
    tya
    adc score               ; carry is set by the compare
    sta voice_back_low,x
    lda score+1
    adc #0
    sta voice_back_high,x
    lda (score),y
    ldy tune_playing
    adc tune_low,y
    sta score
    pla
    adc tune_high,y
    jmp @moved
@event:
    pha
    tya
    sec
    adc score
    sta voice_place_low,x
    lda score+1
    adc #0
    sta voice_place_high,x
    lda voice_length,x
    sta voice_beats_left,x
    pla
    bmi @drum
    cmp #SCORE_REST
    bcc @note
    bne @held
    lda #GATE_SHUT
    sta channel_gate,x
@held:
    rts
@note:
    adc voice_shift,x
    sta channel_note,x
    lda voice_instrument,x
@drum:
    and #$3f
    tay
    jmp note_start
.endproc

; In: X = a channel, Y = an instrument.  Keeps X.
.proc note_start
    tya
    sta channel_instrument,x
    lda instrument_step,y
    sta channel_step,x
    lda instrument_pulse,y
    sta channel_sweep,x
    lda #START_TICKS
    sta channel_delay,x
    lda #GATE_OPEN
    sta channel_gate,x
    rts
.endproc

; In: X = a channel.  Keeps X.
.proc channel_play
    ldy channel_step,x
    lda channel_delay,x
    beq @is_under_way
    dec channel_delay,x
    beq @step
    ldy channel_voice,x
    bmi @hushed
    lda channel_wave,x
    and #GATE_SHUT
    sta SID_CHIP + SID_CONTROL,y
    lda #0
    sta SID_CHIP + SID_ATTACK,y
    sta SID_CHIP + SID_RELEASE,y
@hushed:
    rts
@is_under_way:
    dec channel_ticks_left,x
    bne @vibrato
    lda step_next,y
    sta channel_step,x
    tay
@step:
    lda step_ticks,y
    sta channel_ticks_left,x
    lda step_wave,y
    sta channel_wave,x
    lda step_note,y         ; with bit 7 a note, and else a distance from the one that is played
    bmi @is_fixed
    clc
    adc channel_note,x
@is_fixed:
    and #$7f
    tay
    lda pitch_low,y
    sta channel_pitch_low,x
    lda pitch_high,y
    sta channel_pitch_high,x
    ldy channel_instrument,x
    lda instrument_vibrato,y
    beq @bend
    lsr                     ; 1 is the pitch's high byte, and 2 twice that
    lda channel_pitch_high,x
    bcs @bend
    asl
@bend:
    sta channel_bend,x
    jmp @write
@vibrato:
    lda channel_ticks_left,x
    cmp #VIBRATO_START
    bcs @write
    and #4
    beq @flatten
    lda channel_pitch_low,x
    adc channel_bend,x
    sta channel_pitch_low,x
    bcc @write
    inc channel_pitch_high,x
    bcs @write
@flatten:
    lda channel_pitch_low,x
    sec
    sbc channel_bend,x
    sta channel_pitch_low,x
    bcs @write
    dec channel_pitch_high,x
@write:
    ldy channel_instrument,x
    lda instrument_attack,y
    sta score
    lda instrument_release,y
    sta score+1
    lda channel_sweep,x
    clc
    adc instrument_sweep,y
    sta channel_sweep,x
    ldy channel_voice,x
    bmi @done
    asl                     ; the width goes up and down between 1/16 and 9/16
    bcc @rising
    eor #$ff
@rising:
    pha
    asl
    asl
    asl
    sta SID_CHIP + SID_PULSE,y
    pla
    lsr
    lsr
    lsr
    lsr
    lsr
    clc
    adc #1
    sta SID_CHIP + SID_PULSE+1,y
    lda channel_pitch_low,x
    sta SID_CHIP + SID_FREQUENCY,y
    lda channel_pitch_high,x
    sta SID_CHIP + SID_FREQUENCY+1,y
    lda channel_wave,x      ; before the envelope, whose slow release would delay a fast attack
    and channel_gate,x
    and sound_mask
    sta SID_CHIP + SID_CONTROL,y
    lda score
    sta SID_CHIP + SID_ATTACK,y
    lda score+1
    sta SID_CHIP + SID_RELEASE,y
@done:
    rts
.endproc
